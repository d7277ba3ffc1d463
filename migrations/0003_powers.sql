-- The tables are unchanged. Records of version 3 hold powers, which an older release cannot read, so it must refuse the file.
PRAGMA user_version = 3;

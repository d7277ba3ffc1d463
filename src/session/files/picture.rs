//! Making a portrait or a map of an uploaded picture, within limits.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use crate::limits::{PICTURE_DECODED, UPLOAD};
use crate::refusal::{Mistake, Refusable, ensure};
use crate::text::grouped;

/// The most pixels a side that Discord shows an avatar with. Even noise of this size fits `limits::PORTRAIT`.
const SIDE: u32 = 240;
const MAP_BYTES: usize = 512 << 10;
const JPEG_QUALITY: u8 = 88;
const MOST_PIXELS_IN_A_PAGE: u64 = 16_000_000;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("A portrait is a PNG, JPEG, GIF or WebP picture, and that is none of them.")]
    Kind,
    #[error(
        "A map is a PNG, JPEG, GIF or WebP picture, and that is none of them. Of a PDF, take a screenshot."
    )]
    NoMap,
    #[error("A picture can be up to {} MiB, and that is {:.1} MiB. Send a smaller copy.", UPLOAD.most >> 20, (f64::from(*.0) / 104_857.6).ceil() / 10.0)]
    Size(u32),
    #[error("That picture is {} × {} pixels, which is too many to open. Send a smaller copy: {SIDE} a side is plenty.", grouped(i64::from(*.0)), grouped(i64::from(*.1)))]
    Pixels(u32, u32),
    #[error(
        "That picture takes too much memory to open. Send a smaller copy: {SIDE} pixels a side is plenty."
    )]
    Memory,
    #[error("That picture is cut off or damaged. Save it again, and send the new copy.")]
    Damaged,
}

impl Mistake for Refused {}

impl From<ImageError> for Refused {
    fn from(error: ImageError) -> Self {
        if matches!(error, ImageError::Limits(_)) { Self::Memory } else { Self::Damaged }
    }
}

pub fn check_size(bytes: u32) -> Refusable<()> {
    ensure!(i64::from(bytes) <= UPLOAD.most, Refused::Size(bytes));
    Ok(())
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, Refused> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).ok_or(Refused::Kind)?;
    let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
    limits.max_alloc = Some(PICTURE_DECODED);
    reader.limits(limits);
    Ok(reader)
}

/// The decoder fills a cut-off JPEG with grey and says nothing, so this looks for its end marker. It skips the
/// header's segments first, since a thumbnail there has an end marker of its own.
fn jpeg_has_its_end(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, marker @ ..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

/// A small square from the middle of the picture, the right way up, and without a photograph's time and place.
pub fn portrait(bytes: &[u8]) -> Refusable<Vec<u8>> {
    Ok(scale(bytes)?)
}

/// The whole picture, as sharp as fits in [`MAP_BYTES`].
pub fn map(bytes: &[u8]) -> Refusable<Vec<u8>> {
    let (mut picture, orientation, _) =
        decoded(bytes).map_err(|it| if matches!(it, Refused::Kind) { Refused::NoMap } else { it })?;
    picture.apply_orientation(orientation);
    for (side, format) in [
        (2_400, ImageFormat::Png),
        (2_400, ImageFormat::Jpeg),
        (1_600, ImageFormat::Jpeg),
        (1_000, ImageFormat::Jpeg),
    ] {
        let pixels = if picture.width().max(picture.height()) > side {
            picture.thumbnail(side, side).into_rgba8()
        } else {
            picture.to_rgba8()
        };
        // Black lines on nothing would be lost in a dark theme.
        let mut page = RgbaImage::from_pixel(pixels.width(), pixels.height(), [u8::MAX; 4].into());
        image::imageops::overlay(&mut page, &pixels, 0, 0);
        let mut file = Cursor::new(Vec::new());
        DynamicImage::from(page).into_rgb8().write_to(&mut file, format).map_err(Refused::from)?;
        if file.get_ref().len() <= MAP_BYTES {
            return Ok(file.into_inner());
        }
    }
    Err(Refused::Memory.into())
}

/// With whether it is a JPEG.
fn decoded(bytes: &[u8]) -> Result<(DynamicImage, Orientation, bool), Refused> {
    let reader = reader(bytes)?;
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder()?;
    let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation()?);
    ensure!(decoder.total_bytes() <= PICTURE_DECODED, Refused::Pixels(width, height));
    ensure!(width.min(height) > 0 && (!is_jpeg || jpeg_has_its_end(bytes)), Refused::Damaged);
    Ok((DynamicImage::from_decoder(decoder)?, orientation, is_jpeg))
}

fn scale(bytes: &[u8]) -> Result<Vec<u8>, Refused> {
    let (mut picture, orientation, is_jpeg) = decoded(bytes)?;
    let (width, height) = (picture.width(), picture.height());
    let is_large = width.min(height) > SIDE;
    if is_large {
        let scaled = |side: u32| (u64::from(side) * u64::from(SIDE) / u64::from(width.min(height))) as u32;
        picture = picture.thumbnail_exact(scaled(width), scaled(height));
    }
    let side = picture.width().min(picture.height());
    picture = picture.crop_imm((picture.width() - side) / 2, (picture.height() - side) / 2, side, side);
    picture.apply_orientation(orientation);

    // PNG keeps transparency and small pixel art. JPEG is a tenth of the size for the rest.
    let (pixels, mut file) = (picture.to_rgba8(), Cursor::new(Vec::new()));
    if (is_large || is_jpeg) && pixels.pixels().all(|pixel| pixel[3] == u8::MAX) {
        JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY).encode_image(&picture.to_rgb8())?;
    } else {
        pixels.write_to(&mut file, ImageFormat::Png)?;
    }
    Ok(file.into_inner())
}

/// An imported portrait, or one kept by an earlier release, was never scaled, and may be small only as a file.
pub fn suits_a_browser(bytes: &[u8]) -> bool {
    let size = reader(bytes).ok().and_then(|reader| reader.into_dimensions().ok());
    size.is_some_and(|(width, height)| u64::from(width) * u64::from(height) <= MOST_PIXELS_IN_A_PAGE)
}

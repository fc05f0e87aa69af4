//! Text in DejaVu Sans, which is built in so that pictures need no font of the system's.

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};
use std::sync::LazyLock;

static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the built-in font is sound"))
});

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    /// The height of an em, as in CSS.
    pub size: f32,
    pub bold: bool,
}

impl Type {
    pub const fn regular(size: f32) -> Self {
        Self { size, bold: false }
    }

    pub const fn bold(size: f32) -> Self {
        Self { size, bold: true }
    }

    /// How far the baseline lies below the middle of a digit.
    pub fn drop(self) -> f32 {
        self.size * 0.365
    }

    pub fn width(self, text: &str) -> f32 {
        self.set(text, [0.0, 0.0], |_| {})
    }

    /// Calls `cover` with each pixel that `text` inks, and how fully, from 0 to 1.
    pub fn draw(self, text: &str, origin: [f32; 2], mut cover: impl FnMut(i32, i32, f32)) {
        self.set(text, origin, |glyph| {
            if let Some(outline) = self.face().outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, share| {
                    cover(
                        corner.x as i32 + x as i32,
                        corner.y as i32 + y as i32,
                        share.min(1.0),
                    );
                });
            }
        });
    }

    fn face(self) -> &'static FontRef<'static> {
        &FACES[usize::from(self.bold)]
    }

    /// Places each glyph along the baseline, and returns where the text ends.
    fn set(self, text: &str, [mut x, y]: [f32; 2], mut place: impl FnMut(Glyph)) -> f32 {
        let face = self.face();
        let em = face.units_per_em().unwrap_or(face.height_unscaled());
        let scale = PxScale::from(self.size * face.height_unscaled() / em);
        for symbol in text.chars() {
            let id = face.glyph_id(symbol);
            place(id.with_scale_and_position(scale, point(x, y)));
            x += face.as_scaled(scale).h_advance(id);
        }
        x
    }
}

//! UI work that looks unfinished. Where the project has a design system, only placeholders and artwork are judged.

use serde_json::Value;

use super::{Flaws, LONGEST_LINE, Project, extension, is_code, is_comment, is_foreign, is_test};
use crate::shell::path;
use crate::workflow::diff::{FileDiff, Line};
use crate::workflow::text::{has_any, is_any, starts_with_any, words};

const STYLES: &[&str] = &["css", "scss", "sass", "less"];
const MARKUP: &[&str] = &["html", "htm", "jsx", "tsx", "vue", "svelte", "astro", "erb", "hbs", "twig"];
const RASTERS: &[&str] = &["png", "jpg", "jpeg", "gif", "bmp"];
const ARTWORK: &[&str] = &["icon", "icons", "logo", "logos", "illustration", "arrow", "chevron", "badge", "spinner"];
/// Platforms want these as bitmaps.
const BITMAPS: &[&str] = &[
    "favicon", "apple-touch", "android-chrome", "mipmap", "drawable", "appiconset", "og-", "screenshot", "192", "512",
];
const FILLER: &[&str] =
    &["lorem ipsum", "dolor sit amet", "your text here", "text goes here", "content goes here", "title goes here"];
const STOCK_IMAGES: &[&str] = &[
    "placeholder.com", "placehold.co", "placehold.it", "placekitten", "picsum.photos", "dummyimage.com", "fakeimg.pl",
    "loremflickr", "source.unsplash.com", "placeholder.png", "placeholder.jpg", "placeholder.svg", "/api/placeholder",
];
const SYSTEM_FILES: &[&str] = &[
    "tailwind.config.", "uno.config.", "design-tokens", "design-system", "tokens.json", "tokens.css", "tokens.ts",
    "theme.ts", "theme.js", "theme.css", "theme.scss", "_variables.scss", "components.json", "design.md",
];
const SYSTEM_PACKAGES: &[&str] = &[
    "\"tailwindcss\"", "\"bootstrap\"", "\"@mui/", "\"@chakra-ui/", "\"antd\"", "\"@mantine/", "\"vuetify\"",
    "\"@angular/material\"", "\"bulma\"", "\"@carbon/", "\"@fluentui/", "\"element-plus\"", "\"@shopify/polaris\"",
    "\"@radix-ui/themes\"",
];
const GREYS: &[&str] = &[
    "black", "white", "gray", "grey", "silver", "lightgray", "lightgrey", "darkgray", "darkgrey", "dimgray",
    "gainsboro", "whitesmoke",
];
const COLOURLESS: &[&str] = &[
    "none", "transparent", "inherit", "initial", "unset", "currentcolor", "solid", "dashed", "dotted", "important",
    "px", "em", "rem",
];
const MOST_STYLESHEETS_READ: usize = 40;

pub(super) fn is_ui(file: &str) -> bool {
    let extension = extension(file);
    is_any(STYLES, &extension) || is_any(MARKUP, &extension)
}

/// The path of a bitmap that the diff adds where a drawing belongs.
pub(super) fn new_raster_artwork(file: &FileDiff) -> Option<String> {
    let path = file.text.lines().last()?.strip_prefix("Binary files /dev/null and b/")?.strip_suffix(" differ")?;
    (is_raster_artwork(path) && !is_foreign(path) && !is_test(path)).then(|| path.into())
}

fn is_raster_artwork(path: &str) -> bool {
    is_any(RASTERS, &extension(path))
        && words(path).iter().any(|word| is_any(ARTWORK, word))
        && !has_any(BITMAPS, &path.to_ascii_lowercase())
}

pub(super) fn inspect(files: &[FileDiff], pictures: &[String], project: &Project, flaws: &mut Flaws) {
    let files: Vec<_> = files.iter().filter(|file| !is_test(&file.path)).collect();
    if !files.iter().any(|file| is_ui(&file.path) || extension(&file.path) == "svg") {
        return;
    }
    let house = House::of(&files, project);
    for picture in pictures {
        flaws.add(picture, 1, "raster artwork where SVG belongs", "");
    }
    let mut palette = Palette::default();
    for file in files {
        let is_svg = extension(&file.path) == "svg";
        let is_ui = is_ui(&file.path);
        if !is_ui && !is_svg && !is_code(&file.path) {
            continue;
        }
        for line in file.added().filter(|line| !is_comment(line.text)) {
            let lower = line.text[..line.text.floor_char_boundary(LONGEST_LINE)].to_ascii_lowercase();
            if let Some(fault) = placeholder(&lower, project, pictures) {
                flaws.add(&file.path, line.number, fault, line.text);
            }
            for (property, value) in declarations(&lower).into_iter().filter(|_| is_ui && !house.has_system) {
                palette.note(file, line, property, value);
                let is_off = |size: &u32| !size.is_multiple_of(8) && *size > 4 && !house.spacings.contains(size);
                if spacings(property, value).iter().any(is_off) {
                    flaws.add(&file.path, line.number, "spacing off the 8 px grid", &format!("{property}: {value}"));
                }
            }
        }
        if let Some(line) = crude_drawing(file) {
            flaws.add(&file.path, line.number, "crude artwork: bare shapes where a drawn SVG belongs", "");
        }
        if let Some(line) = unstyled(file).filter(|_| !house.has_system && !house.has_styles) {
            flaws.add(&file.path, line.number, "unstyled boxes and controls", "");
        }
    }
    if let Some((path, line)) = palette.first_box.filter(|_| palette.greys >= 3 && !palette.has_hue && !house.has_hue) {
        flaws.add(&path, line, "monochrome boxes: every colour is black, white or grey", "");
    }
}

/// The project's own look, from what the task did not add.
#[derive(Default)]
struct House {
    has_system: bool,
    has_styles: bool,
    has_hue: bool,
    spacings: Vec<u32>,
}

impl House {
    fn of(changed: &[&FileDiff], project: &Project) -> Self {
        let diff_of = |path: &str| changed.iter().find(|file| file.path == path);
        let own = || project.files.iter().filter(|path| !is_foreign(path));
        let is_system = |path: &&str| {
            let is_named = starts_with_any(SYSTEM_FILES, &path::name(path).to_ascii_lowercase());
            is_named && diff_of(path).is_none_or(|file| !file.is_new) || path.contains("design-system/")
        };
        let manifests = own().filter(|path| path::name(path) == "package.json").take(MOST_STYLESHEETS_READ);
        let mut manifests = manifests.filter_map(|path| (project.read)(path));
        let has_system = own().any(is_system) || manifests.any(|text| has_any(SYSTEM_PACKAGES, &text));
        let mut house = Self { has_system, ..Self::default() };
        let sheets = own().filter(|path| is_any(STYLES, &extension(path)));
        let edited = changed.iter().map(|file| file.path.as_str()).filter(|path| is_any(MARKUP, &extension(path)));
        let mut tokens = 0;
        for path in sheets.copied().take(MOST_STYLESHEETS_READ).chain(edited) {
            house.has_styles |= is_any(STYLES, &extension(path));
            let mut added = diff_of(path).into_iter().flat_map(|file| file.added()).peekable();
            let text = (project.read)(path).unwrap_or_default().to_ascii_lowercase();
            for (index, line) in text.lines().enumerate() {
                if added.next_if(|added| added.number == index + 1).is_some() {
                    continue;
                }
                for (property, value) in declarations(line) {
                    tokens += usize::from(property.starts_with("--"));
                    house.has_hue |= colours(property, value).1;
                    let new: Vec<_> =
                        spacings(property, value).into_iter().filter(|it| !house.spacings.contains(it)).collect();
                    house.spacings.extend(new);
                }
            }
        }
        house.has_system |= tokens >= 4;
        house
    }
}

#[derive(Default)]
struct Palette {
    greys: usize,
    has_hue: bool,
    first_box: Option<(String, usize)>,
}

impl Palette {
    fn note(&mut self, file: &FileDiff, line: &Line, property: &str, value: &str) {
        let (has_grey, has_hue) = colours(property, value);
        self.greys += usize::from(has_grey);
        self.has_hue |= has_hue;
        if has_grey && starts_with_any(&["background", "border"], property) {
            self.first_box.get_or_insert_with(|| (file.path.clone(), line.number));
        }
    }
}

fn placeholder(line: &str, project: &Project, pictures: &[String]) -> Option<&'static str> {
    // A bitmap that the project has is either its own choice, or reported as a file.
    let is_unknown = |name: &str| {
        let mut known = project.files.iter().copied().chain(pictures.iter().map(String::as_str));
        !known.any(|file| path::name(file).eq_ignore_ascii_case(path::name(name)))
    };
    let mut names = line.split(['"', '\'', '(', ')', ' ']);
    if has_any(FILLER, line) {
        Some("placeholder text")
    } else if has_any(STOCK_IMAGES, line) || line.contains("<img") && has_any(&["src=\"\"", "src=\"#\""], line) {
        Some("placeholder image")
    } else if has_any(&["data:image/png", "data:image/gif"], line)
        || names.any(|it| is_raster_artwork(it) && is_unknown(it))
    {
        Some("raster artwork where SVG belongs")
    } else {
        None
    }
}

/// Each `property: value` in CSS, a style attribute or a style object.
fn declarations(line: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for (at, _) in line.match_indices(':').take(100) {
        let name = line[..at].trim_end_matches(['"', '\'']);
        let property = name.rsplit(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').next();
        let rest = line[at + 1..].trim_start().trim_start_matches(['"', '\'']);
        let value = rest.split([';', '}', '"', '\'']).next().unwrap_or_default();
        // In an object, a comma and the next name end a bare value.
        let value = value.split_once(':').map_or(value, |(value, _)| value.rsplit_once(',').map_or("", |it| it.0));
        found.extend(property.map(|property| (property, value.trim().trim_end_matches(','))));
    }
    found
}

/// In pixels.
fn spacings(property: &str, value: &str) -> Vec<u32> {
    let is_spacing = starts_with_any(&["margin", "padding"], property) || property.ends_with("gap");
    let pixels = |word: &str| {
        let word = word.trim_start_matches('-');
        let (number, scale) = word.strip_suffix("rem").map_or((word.trim_end_matches("px"), 16.0), |it| (it, 256.0));
        // `str::parse` would add 15 kB to the module, for precision that pixels do not need.
        let number = if number.starts_with('.') { format!("0{number}") } else { number.into() };
        Some((serde_json::from_str::<Value>(&number).ok()?.as_f64()? * scale / 16.0).round() as u32)
    };
    value.split(' ').filter(|_| is_spacing && !value.contains('(')).filter_map(pixels).collect()
}

/// Whether the value has a grey, and whether it has any other colour. What cannot be told counts as a colour.
fn colours(property: &str, value: &str) -> (bool, bool) {
    let is_paint = property.ends_with("color")
        || is_any(&["background", "border", "border-top", "border-bottom", "fill", "stroke"], property);
    if !is_paint && !property.starts_with("--") || value.starts_with("var(") {
        return (false, false);
    }
    let spread =
        |channels: &[u32]| channels.iter().max().zip(channels.iter().min()).map_or(0, |(most, least)| most - least);
    if let Some((function, arguments)) = value.split_once('(') {
        let numbers = arguments.split([',', ' ', '%', ')']).filter_map(|number| number.parse().ok());
        let numbers: Vec<u32> = numbers.take(3).collect();
        let is_grey =
            function.contains("rgb") && spread(&numbers) <= 8 || function.contains("hsl") && numbers.get(1) == Some(&0);
        return (is_grey, !is_grey);
    }
    let (mut has_grey, mut has_hue) = (false, false);
    for word in value.split([' ', '!']) {
        if let Some(hex) = word.strip_prefix('#') {
            let (width, scale) = if hex.len() < 6 { (1, 17) } else { (2, 1) };
            let channel = |index: usize| u32::from_str_radix(hex.get(index * width..(index + 1) * width)?, 16).ok();
            let channels: Vec<_> = (0..3).filter_map(channel).map(|channel| channel * scale).collect();
            *(if spread(&channels) <= 8 { &mut has_grey } else { &mut has_hue }) = true;
        } else if is_any(GREYS, word) {
            has_grey = true;
        } else {
            has_hue |= is_paint
                && word.starts_with(|letter: char| letter.is_alphabetic() || letter == '$')
                && !is_any(COLOURLESS, word);
        }
    }
    (has_grey, has_hue)
}

/// The first box of a new file that has several, and no styling of any kind.
fn unstyled<'a>(file: &'a FileDiff) -> Option<&'a Line<'a>> {
    let boxes = &["<div", "<section", "<button", "<form", "<input", "<table", "<nav", "<main", "<header"];
    let is_styled = has_any(&["<style", "style=", "stylesheet", "styled", ".css", "sx=", "{% extends"], file.text);
    let count: usize = boxes.iter().map(|tag| file.text.matches(tag).count()).sum();
    let is_bare = file.is_new && is_any(MARKUP, &extension(&file.path)) && !is_styled && count >= 3;
    file.added().find(|line| is_bare && has_any(boxes, line.text))
}

/// A new picture made only of a few rectangles and lines, or a canvas on which nothing else is drawn.
fn crude_drawing<'a>(file: &'a FileDiff) -> Option<&'a Line<'a>> {
    let count = |marks: &[&str]| marks.iter().map(|mark| file.text.matches(mark).count()).sum::<usize>();
    // An icon is a few strokes by design.
    let is_icon = has_any(&["currentColor", "0 0 16 16", "0 0 20 20", "0 0 24 24", "0 0 32 32"], file.text);
    let is_sketch = (1..=4).contains(&count(&["<rect", "<line "]))
        && !is_icon
        && count(&["<path", "<poly", "<circle", "<ellipse", "Gradient", "<use", "={"]) == 0;
    let is_blocky = count(&[".fillRect(", ".strokeRect("]) >= 3
        && count(&["drawImage", "Path2D", "Gradient", ".arc(", "CurveTo", "roundRect"]) == 0;
    let marks: &[&str] = if is_sketch { &["<svg"] } else { &[".fillRect(", ".strokeRect("] };
    file.added().find(|line| file.is_new && (is_sketch || is_blocky) && has_any(marks, line.text))
}

//! A grid as characters: a few to a cell if it fits, or else scaled down.

use super::screen::{Glyph, Line, Screen, coloured, plain};
use crate::ground::{Block, Ground};
use crate::layout::Layout;
use crate::palette::{self, Rgb};
use crate::passage::{Passage, Passages};
use crate::scene::{Panel, Scene, Shade, Subject};
use crate::words::number;
use ignatius::Cell;

/// Weights from light to heavy, where there is no colour.
const SHADES: [char; 4] = ['.', ':', '+', '%'];
/// What marks the two ends of each link. None is an arrow, a wall or another mark.
const LINK_LETTERS: &str = "abcdefhijkmnpqrstuwyz";
/// A taller grid is scaled down, so that it does not flood the scrollback.
const MOST_LINES: usize = 500;

pub struct Chart<'a> {
    scene: &'a Scene<'a>,
    passages: Passages<'a>,
    has_colour: bool,
    /// Columns for each block.
    pitch: usize,
    /// The cells that a character stands for.
    pub block: Block,
    /// Hexagons, if there is room to set every second line off by half a cell.
    hexagons: Option<Layout>,
    ground: Ground,
    blank: Vec<Line>,
}

impl<'a> Chart<'a> {
    pub fn new(scene: &'a Scene, width: usize, screen: Screen) -> Self {
        let has_colour = screen.has_colour();
        let (rows, cols) = (scene.grid.rows(), scene.grid.cols());
        let pitch = (width / cols).clamp(1, if cols <= 24 { 3 } else { 2 });
        let fits = cols <= width && rows <= MOST_LINES;
        let layout = Layout::of(scene.grid);
        let (pitch, hexagons) = match layout.hex_axis() {
            Some(0) if fits && 2 * cols + layout.most_shift() <= width => (2, Some(layout)),
            Some(1) if fits => (pitch, Some(layout)),
            _ => (pitch, None),
        };
        let side = cols.div_ceil(width);
        // A character is twice as tall as it is wide, and in colour its halves can differ.
        let half = Block {
            rows: side.max(rows.div_ceil(MOST_LINES * 2)),
            cols: side,
        };
        let block = if fits {
            Block::CELL
        } else {
            Block {
                rows: half.rows * 2,
                ..half
            }
        };
        let shade = scene.shade(scene.subject == Subject::Maze);
        let mut chart = Self {
            scene,
            passages: Passages::new(scene),
            has_colour,
            pitch: if fits { pitch } else { 1 },
            block,
            hexagons,
            ground: Ground::new(scene, shade, if !fits && has_colour { half } else { block }),
            blank: Vec::new(),
        };
        if !screen.has_every_colour() {
            chart.ground.coarsen();
        }
        if let Some(layout) = hexagons {
            chart.blank = chart.blank_hexagons(layout);
            return chart;
        }
        let line = |y| {
            (0..chart.ground.bitmap.width)
                .flat_map(|x| chart.blank_cell(x, y))
                .collect()
        };
        chart.blank = (0..rows.div_ceil(block.rows)).map(line).collect();
        chart
    }

    /// In rows, a hexagon takes two columns. In columns, it takes two lines.
    fn blank_hexagons(&self, layout: Layout) -> Vec<Line> {
        let (rows, width) = (self.scene.grid.rows(), self.scene.grid.cols() * self.pitch);
        let in_columns = layout.hex_axis() == Some(1);
        let (height, width) = match in_columns {
            true => (2 * rows + layout.most_shift(), width),
            false => (rows, width + layout.most_shift()),
        };
        let mut lines = vec![plain(&" ".repeat(width)); height];
        for cell in self.scene.cells() {
            self.fill(&mut lines, cell, self.blank_cell(cell.col, cell.row));
            if in_columns {
                let paper = self.ground.bitmap.at(cell.col, cell.row);
                let lower = self.padded(' ', None, palette::INK, paper);
                lines[self.place(cell).1 + 1][cell.col * self.pitch..][..self.pitch]
                    .copy_from_slice(&lower);
            }
        }
        lines
    }

    pub fn is_scaled(&self) -> bool {
        self.block != Block::CELL
    }

    pub fn width(&self) -> usize {
        self.blank[0].len()
    }

    /// The column and line of a cell's symbol.
    pub fn place(&self, cell: Cell) -> (usize, usize) {
        let x = cell.col / self.block.cols * self.pitch + self.pitch / 3;
        let y = cell.row / self.block.rows;
        match self.hexagons {
            Some(layout) if layout.hex_axis() == Some(0) => {
                (x + layout.shift(y as isize) as usize, y)
            }
            Some(layout) => (x, 2 * y + layout.shift(cell.col as isize) as usize),
            None => (x, y),
        }
    }

    /// The panel with the hero at a beat, or when all is over.
    pub fn draw(&self, panel: &Panel, beat: Option<usize>) -> Vec<Line> {
        let mut lines = self.blank.clone();
        let beat = beat.filter(|&beat| panel.walk.is_some_and(|walk| beat <= walk.last_beat()));
        let places = panel.walk.map_or(&[][..], |walk| {
            &walk.places()[..=beat.unwrap_or(walk.last_beat())]
        });
        let mut cells = places.to_vec();
        cells.dedup();
        for (index, &cell) in cells.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| cells[index]);
            self.pass(
                &mut lines,
                [before, cells.get(index + 1).copied()],
                cell,
                panel.colour,
            );
        }
        let mut mark = |cell: Cell, symbol: char, paper: Rgb| {
            let digit = self.monster(cell).map(|points| char::from(b'0' + points));
            self.fill(
                &mut lines,
                cell,
                self.padded(symbol, digit, palette::ink_on(paper), paper),
            );
        };
        // The first links are marked last, so theirs are the letters that show.
        for (letter, (from, to), is_taken) in self.links().into_iter().rev() {
            let paper = if is_taken {
                panel.colour
            } else {
                palette::LINK
            };
            mark(from, letter, paper);
            mark(to, letter, paper);
        }
        self.scene
            .starts
            .iter()
            .for_each(|&cell| mark(cell, 'S', palette::ROUTE));
        self.scene
            .goals
            .iter()
            .for_each(|&cell| mark(cell, 'G', palette::GOAL));
        if let Some(fault) = panel.fault {
            mark(fault, '!', palette::ATTEMPT);
        }
        match panel.walk.zip(beat) {
            Some((walk, beat)) if walk.is_fight(beat) => mark(places[beat], '*', palette::ATTEMPT),
            Some((_, beat)) => mark(places[beat], '@', panel.colour),
            None => {}
        }
        lines
    }

    /// The links that there are letters for, and whether the route takes each. Those come first.
    fn links(&self) -> Vec<(char, (Cell, Cell), bool)> {
        let scene = self.scene;
        let walk = scene
            .route
            .as_ref()
            .filter(|_| !scene.overlay.links.is_empty());
        let steps = walk.iter().flat_map(|walk| walk.places().windows(2));
        let is_link = |&(from, to): &_| self.passages.between(from, to) == Passage::Link;
        let taken = steps
            .map(|step| (step[0], step[1]))
            .filter(is_link)
            .map(|link| (link, true));
        let (mut links, mut letters) = (Vec::new(), LINK_LETTERS.chars());
        for (link, is_taken) in taken.chain(scene.overlay.links.iter().map(|&link| (link, false))) {
            if links
                .iter()
                .all(|&(_, known, _)| known != link && known != (link.1, link.0))
            {
                let Some(letter) = letters.next() else { break };
                links.push((letter, link, is_taken));
            }
        }
        links
    }

    /// The entries of the legend.
    pub fn key(&self) -> Vec<Line> {
        let (scene, ground) = (self.scene, &self.ground);
        let entry = |symbol: Line, label: &str| [symbol, plain(" "), plain(label)].concat();
        let tile = |text: &str, paper| coloured(text, palette::ink_on(paper), paper);
        let mut key = vec![
            entry(tile("S", palette::ROUTE), "start"),
            entry(tile("G", palette::GOAL), "goal"),
        ];
        if scene.panels().iter().any(|panel| panel.walk.is_some()) {
            let symbol = match (self.has_colour, self.is_scaled()) {
                (true, false) => "━━",
                (true, true) => "██",
                (false, false) => ">v<^",
                (false, true) => "o",
            };
            key.push(entry(
                coloured(symbol, palette::ROUTE, ground.ramp.at(0.0)),
                "route",
            ));
        }
        for (letter, (from, to), is_taken) in self.links() {
            let (paper, verb) = if is_taken {
                (palette::ROUTE, " taken")
            } else {
                (palette::LINK, "")
            };
            key.push(entry(
                tile(&letter.to_string(), paper),
                &format!("link {from}->{to}{verb}"),
            ));
        }
        if scene
            .attempt
            .as_ref()
            .is_some_and(|attempt| attempt.fault.is_some())
        {
            key.push(entry(tile("!", palette::ATTEMPT), "first fault"));
        }
        if !self.is_scaled() && scene.cells().any(|cell| scene.monster(cell).is_some()) {
            key.push(entry(tile("1-9", palette::MONSTER), "monster"));
        }
        if !self.is_scaled() && scene.first_fought().is_some() {
            key.push(entry(
                tile(if self.has_colour { "1-9" } else { "*" }, palette::ROUTE),
                "fought",
            ));
        }
        if let Some(wall) = ground.wall {
            key.push(entry(
                tile(&self.wall_symbol().to_string(), wall),
                &scene.wall_name().to_lowercase(),
            ));
        }
        if let Some(scale) = ground.scale.filter(|scale| scale.most > scale.least) {
            let name = scene.name_of(ground.shade).to_lowercase();
            let caption = scale
                .caption_with_middle()
                .map_or(String::new(), |caption| format!(" ({caption})"));
            let label = format!(
                "{name}, {} to {}{caption}",
                number(scale.least, 3),
                number(scale.most, 3)
            );
            if self.has_colour {
                let ramp = (0..6).flat_map(|step| tile(" ", ground.ramp.at(f64::from(step) / 5.0)));
                key.push(entry(ramp.collect(), &label));
            } else if self.shows_shades() {
                key.push(entry(plain(&String::from_iter(SHADES)), &label));
            }
        }
        key
    }

    fn monster(&self, cell: Cell) -> Option<u8> {
        self.scene.monster(cell).filter(|_| !self.is_scaled())
    }

    fn wall_symbol(&self) -> char {
        match self.scene.subject {
            _ if self.has_colour => ' ',
            Subject::Maze => 'X',
            _ => '#',
        }
    }

    /// Whether every weight is a digit, and shown as one.
    fn shows_digits(&self) -> bool {
        let is_small = self.ground.scale.is_some_and(|scale| scale.most < 10.0);
        is_small
            && self.ground.shade == Shade::Weight
            && self.scene.subject != Subject::Maze
            && !self.is_scaled()
    }

    fn shows_shades(&self) -> bool {
        (self.ground.shade == Shade::Weight || self.scene.shade.is_some()) && !self.has_colour
    }

    fn blank_cell(&self, x: usize, y: usize) -> Line {
        let bitmap = &self.ground.bitmap;
        if self.has_colour && self.is_scaled() {
            return coloured(
                "▀",
                bitmap.at(x, y * 2),
                bitmap.at(x, (y * 2 + 1).min(bitmap.height - 1)),
            );
        }
        let (cell, paper) = (Cell::new(y, x), bitmap.at(x, y));
        if let Some(points) = self.monster(cell) {
            return self.padded(
                char::from(b'0' + points),
                None,
                palette::INK,
                palette::MONSTER,
            );
        }
        let digit = self
            .scene
            .grid
            .get(cell)
            .and_then(|weight| weight.exact())
            .filter(|_| self.shows_digits());
        let symbol = match (digit, self.ground.share(x, y)) {
            _ if self.ground.is_mostly_wall(x, y) => self.wall_symbol(),
            (Some(digit), _) => char::from(b'0' + digit as u8),
            _ if self.has_colour => ' ',
            (None, Some(share)) if self.shows_shades() => SHADES[(share * 3.99) as usize],
            _ => '.',
        };
        self.padded(symbol, None, palette::INK, paper)
    }

    /// A cell's columns: its symbol, with another after it if there is room.
    fn padded(&self, symbol: char, after: Option<char>, ink: Rgb, paper: Rgb) -> Line {
        let symbols = [' ', symbol, after.unwrap_or(' ')];
        let symbols = symbols[usize::from(self.pitch < 3)..]
            .iter()
            .take(self.pitch);
        symbols
            .map(|&symbol| Glyph {
                symbol,
                colours: Some((ink, paper)),
            })
            .collect()
    }

    fn fill(&self, lines: &mut [Line], cell: Cell, glyphs: Line) {
        let (x, y) = self.place(cell);
        lines[y][x - self.pitch / 3..][..self.pitch].copy_from_slice(&glyphs);
    }

    /// Draws the route through a cell, between the cells before and after it.
    fn pass(&self, lines: &mut [Line], neighbours: [Option<Cell>; 2], cell: Cell, colour: Rgb) {
        let (x, y) = self.place(cell);
        if self.is_scaled() {
            let glyph = &mut lines[y][x];
            match &mut glyph.colours {
                _ if !self.has_colour => glyph.symbol = 'o',
                Some((upper, _)) if cell.row % self.block.rows < self.block.rows / 2 => {
                    *upper = colour
                }
                Some((_, lower)) => *lower = colour,
                None => {}
            }
        } else if let Some(points) = self.monster(cell) {
            let (digit, star) = (char::from(b'0' + points), (!self.has_colour).then_some('*'));
            let symbol = star.filter(|_| self.pitch == 1).unwrap_or(digit);
            self.fill(
                lines,
                cell,
                self.padded(symbol, star, palette::PAPER, colour),
            );
        } else {
            let [before, after] = neighbours;
            let arrival = before.and_then(|before| self.passages.between(before, cell).offset());
            let departure = after.and_then(|after| self.passages.between(cell, after).offset());
            let ways = [
                arrival.map(|(down, right)| self.way(cell, (-down, -right))),
                departure.map(|offset| self.way(cell, offset)),
            ];
            let has = |way| self.has_colour && ways.contains(&Some(way));
            let paper = self.ground.bitmap.at(cell.col, cell.row);
            let mut glyphs = self.padded(self.turn(ways), has(RIGHT).then_some('━'), colour, paper);
            if self.pitch == 3 && has(LEFT) {
                glyphs[0].symbol = '━';
            }
            self.fill(lines, cell, glyphs);
        }
    }

    /// Which way the neighbour at `offset` is drawn, among nine counted row by row: 1 is up.
    fn way(&self, from: Cell, offset: (isize, isize)) -> usize {
        let layout = Layout::of(self.scene.grid);
        let (here, there) = (layout.centre(from, (0, 0)), layout.centre(from, offset));
        let [across, down] =
            [0, 1].map(|axis| (there[axis].total_cmp(&here[axis]) as isize + 1) as usize);
        down * 3 + across
    }

    /// A piece of line that joins two ways, or else an arrow.
    fn turn(&self, [back, on]: [Option<usize>; 2]) -> char {
        let Some(on) = on else { return 'o' };
        if !self.has_colour {
            return char::from(br"\^/<o>/v\"[on]);
        }
        match back.map(|back| (back.min(on), back.max(on))) {
            Some((LEFT, RIGHT)) => '━',
            Some((UP, DOWN)) => '┃',
            Some((UP, LEFT)) => '┛',
            Some((UP, RIGHT)) => '┗',
            Some((LEFT, DOWN)) => '┓',
            Some((RIGHT, DOWN)) => '┏',
            _ => ['╲', '┃', '╱', '━', 'o', '━', '╱', '┃', '╲'][on],
        }
    }
}

const UP: usize = 1;
const LEFT: usize = 3;
const RIGHT: usize = 5;
const DOWN: usize = 7;

//! The walk, played on the alternate screen. A grid larger than the window scrolls with the hero.

use super::chart::Chart;
use super::screen::{Line, PIPE_WIDTH, Screen, plain, window};
use super::{paragraph, side_by_side};
use crate::scene::{Panel, Scene};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;
use std::io::{self, IsTerminal, Result, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(33);
const BEATS_A_SECOND: f64 = 5.0;
/// A long walk is played faster, to end in this many seconds.
const LONGEST: f64 = 30.0;
const KEYS: &str = "space: pause   left, right: step   q: quit";

pub enum Ending {
    Finished,
    /// By Ctrl-C or a signal, with the signal's number.
    Interrupted(u8),
}

pub fn can_play() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub fn play(scene: &Scene) -> Result<Ending> {
    let signal = Arc::new(AtomicUsize::new(0));
    let is_over = Arc::new(AtomicBool::new(false));
    for &number in TERM_SIGNALS {
        flag::register_conditional_default(number, Arc::clone(&is_over))?;
        flag::register_usize(number, Arc::clone(&signal), number as usize)?;
    }
    let ending = Takeover::begin().and_then(|_takeover| run(scene, &signal));
    is_over.store(true, Ordering::SeqCst);
    ending
}

/// Raw mode and the alternate screen, until this is dropped.
struct Takeover;

impl Takeover {
    fn begin() -> Result<Self> {
        terminal::enable_raw_mode()?;
        let takeover = Self;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            cursor::Hide,
            terminal::DisableLineWrap
        )?;
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        // If the terminal has gone, there is nothing to restore.
        let _ = execute!(
            io::stdout(),
            terminal::EnableLineWrap,
            cursor::Show,
            LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

fn run(scene: &Scene, signal: &AtomicUsize) -> Result<Ending> {
    let screen = Screen::detect();
    let can_scroll = scene.grid.cols() * 2 <= PIPE_WIDTH;
    let width = if can_scroll { PIPE_WIDTH } else { window().0 };
    let chart = Chart::new(scene, width, screen);
    let last = scene.last_beat() as f64;
    let pace = BEATS_A_SECOND.max(last / LONGEST);

    let (mut moment, mut is_paused, mut shown) = (0.0, false, Vec::new());
    // The last beat stays for a second.
    while moment < last + pace {
        let lines = frame(scene, &chart, screen, moment.min(last) as usize);
        show(&lines, &shown)?;
        shown = lines;

        let since = Instant::now();
        let event = if event::poll(FRAME)? {
            Some(event::read()?)
        } else {
            None
        };
        if !is_paused {
            moment += since.elapsed().as_secs_f64() * pace;
        }
        match event {
            Some(Event::Key(
                key @ KeyEvent {
                    code, modifiers, ..
                },
            )) if !key.is_release() => match code {
                KeyCode::Char('c') if modifiers.contains(KeyModifiers::CONTROL) => {
                    return Ok(Ending::Interrupted(signal_hook::consts::SIGINT as u8));
                }
                KeyCode::Char('q') | KeyCode::Esc => break,
                KeyCode::Char(' ') => is_paused = !is_paused,
                KeyCode::Left | KeyCode::Right => {
                    let step = if code == KeyCode::Left { -1.0 } else { 1.0 };
                    (moment, is_paused) =
                        ((moment.min(last).floor() + step).clamp(0.0, last), true);
                }
                _ => {}
            },
            Some(Event::Resize(..)) => shown.clear(),
            _ => {}
        }
        if let number @ 1.. = signal.load(Ordering::SeqCst) {
            return Ok(Ending::Interrupted(number as u8));
        }
    }
    Ok(Ending::Finished)
}

/// The lines of the window at a beat.
fn frame(scene: &Scene, chart: &Chart, screen: Screen, beat: usize) -> Vec<String> {
    let (columns, rows) = window();
    let panels = scene.panels();
    let width = ((columns + super::GAP) / panels.len())
        .saturating_sub(super::GAP)
        .max(1);
    let height = rows.saturating_sub(5).max(1);
    let clipped = |text: &str, width| {
        paragraph(text, width)
            .into_iter()
            .next()
            .unwrap_or_default()
    };
    let view = |panel: &Panel| {
        let now = panel.walk.map(|walk| (walk, beat.min(walk.last_beat())));
        let (x, y) = now.map_or((0, 0), |(walk, beat)| chart.place(walk.places()[beat]));
        let lines = chart.draw(panel, Some(beat));
        let (left, top) = (
            scroll(x, width, chart.width()),
            scroll(y, height, lines.len()),
        );
        let mut view = vec![clipped(panel.heading.unwrap_or_default(), width)];
        view.extend(
            lines[top..]
                .iter()
                .take(height)
                .map(|line| line[left..].iter().copied().take(width).collect()),
        );
        view.push(Line::new());
        view.push(
            now.map(|(walk, beat)| clipped(&walk.line(beat), width))
                .unwrap_or_default(),
        );
        view
    };
    let mut lines = vec![clipped(&scene.title, columns)];
    lines.extend(side_by_side(panels.iter().map(view).collect(), columns));
    lines.push(plain(&KEYS[..KEYS.len().min(columns)]));
    lines
        .iter()
        .take(rows)
        .map(|line| screen.render(line))
        .collect()
}

/// Where a window of `room` starts, so that `focus` is as near its middle as `length` allows.
fn scroll(focus: usize, room: usize, length: usize) -> usize {
    focus
        .saturating_sub(room / 2)
        .min(length.saturating_sub(room))
}

/// Writes the lines that differ from those shown.
fn show(lines: &[String], shown: &[String]) -> Result<()> {
    let mut bytes = Vec::new();
    if shown.is_empty() {
        queue!(bytes, Clear(ClearType::All))?;
    }
    for (row, line) in lines
        .iter()
        .enumerate()
        .filter(|&(row, line)| shown.get(row) != Some(line))
    {
        queue!(
            bytes,
            cursor::MoveTo(0, row as u16),
            Clear(ClearType::CurrentLine)
        )?;
        bytes.extend(line.as_bytes());
    }
    let mut out = io::stdout().lock();
    out.write_all(&bytes)?;
    out.flush()
}

//! `kalmar lsp`: a language server on standard input and output.
//!
//! It only translates: what is known of a text comes from [`kalmar::analyse`], and its values from
//! [`kalmar::Session::steps`].

mod answers;
mod labels;
mod problems;
mod server;
mod settings;
mod text;
mod values;
mod wire;
mod workspace;

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::{io, thread};

use self::server::{Event, Server};
use self::settings::Settings;
use crate::options::Options;

#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing; some editors pass it
    #[arg(long)]
    stdio: bool,
}

/// Returns the exit status: 0 only if the editor asked it to shut down.
pub fn run(options: &Options) -> u8 {
    let (sender, events) = mpsc::channel();
    let mut server = Server::new(Settings::new(options), sender.clone());
    thread::spawn(move || {
        while let Some(received) = wire::receive(&mut io::stdin().lock()) {
            _ = sender.send(Event::Received(received));
        }
        _ = sender.send(Event::Closed);
    });
    // Edits that come faster than they are checked are checked together.
    while let Ok(event) = events.try_recv().or_else(|_| {
        server.catch_up();
        events.recv()
    }) {
        if let ControlFlow::Break(status) = server.handle(event) {
            return status;
        }
    }
    1
}

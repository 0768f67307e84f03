// Starts `kalmar lsp`, and starts it again when its settings change.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
let restarting = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const outputChannel = window.createOutputChannel("Kalmar", { log: true });
  const start = async (): Promise<void> => {
    await deactivate();
    const settings = workspace.getConfiguration("kalmar");
    const command = settings.get("path", "kalmar");
    const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "kalmar" }));
    const options = { documentSelector, outputChannel, initializationOptions: settings.get<unknown>("server") };
    client = new LanguageClient("kalmar", "Kalmar", { command, args: ["lsp"] }, options);
    await client.start().catch(() => {
      void window.showErrorMessage(`Cannot start "${command} lsp". Install Kalmar, or set kalmar.path to the command.`);
    });
  };
  // One after another, so that two servers never run at once.
  const restart = (): Promise<void> => (restarting = restarting.then(start, start));
  context.subscriptions.push(
    outputChannel,
    commands.registerCommand("kalmar.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("kalmar") && restart()),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

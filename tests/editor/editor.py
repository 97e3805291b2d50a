"""An editor for tests: pytest-lsp's client, with the texts that it has open.

A place is given as a passage of the file, with `¦` at the cursor.
"""

import asyncio
import subprocess
from urllib.parse import unquote, urlparse

from lsprotocol import types

from texts import offset_of, position_of
from wire import PATIENCE, SCENC

CURSOR = "¦"


class Editor:
    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self.texts = {}
        self.version = 0

    def uri(self, file):
        return file if file.startswith("untitled:") else (self.folder / file).as_uri()

    def file(self, uri):
        return unquote(urlparse(uri).path).removeprefix(f"{self.folder}/")

    def text(self, file):
        return self.texts[file] if file in self.texts else (self.folder / file).read_bytes().decode()

    def write(self, file, text):
        """Opens the file if need be, and gives it this text without saving it."""
        self.version += 1
        if file in self.texts:
            document = types.VersionedTextDocumentIdentifier(uri=self.uri(file), version=self.version)
            change = types.TextDocumentContentChangeWholeDocument(text=text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            document = types.TextDocumentItem(self.uri(file), "", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))
        self.texts[file] = text

    def replace(self, file, old, new):
        assert old in self.text(file)
        self.write(file, self.text(file).replace(old, new.replace(CURSOR, ""), 1))

    def close(self, file):
        del self.texts[file]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(file)))

    def document(self, file):
        return types.TextDocumentIdentifier(self.uri(file))

    def place(self, file, passage):
        """The parameters of a request at this place."""
        if file not in self.texts:
            self.write(file, self.text(file))
        offset = self.text(file).index(passage.replace(CURSOR, "")) + passage.index(CURSOR)
        return {"text_document": self.document(file), "position": types.Position(*position_of(self.text(file), offset))}

    def whole(self, file):
        text = self.text(file)
        return types.Range(types.Position(0, 0), types.Position(*position_of(text, len(text))))

    def offset(self, file, position):
        return offset_of(self.text(file), position.line, position.character)

    def under(self, file, extent):
        return self.text(file)[self.offset(file, extent.start) : self.offset(file, extent.end)]

    def located(self, location):
        """The file, the line from 1, and the text that is marked there."""
        file = self.file(location.uri)
        return file, location.range.start.line + 1, self.under(file, location.range)

    async def checked(self, file):
        """Checks the file's present text, and gives its diagnostics."""
        self.write(file, self.text(file))
        async with asyncio.timeout(PATIENCE):
            while self.client.versions.get(self.uri(file)) != self.version:
                await asyncio.sleep(0.005)
        # The other files' diagnostics are sent straight after.
        await asyncio.sleep(0.05)
        return self.published(file)

    def published(self, file):
        return self.client.diagnostics.get(self.uri(file), [])

    def faults(self, file):
        """The marked text and the first line of each diagnostic."""
        return [(self.under(file, one.range), one.message.split("\n")[0]) for one in self.published(file)]

    def edit(self, file, edits):
        text = self.text(file)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            text = (
                text[: self.offset(file, edit.range.start)] + edit.new_text + text[self.offset(file, edit.range.end) :]
            )
        self.write(file, text)

    def apply(self, workspace_edit):
        for uri, edits in (workspace_edit.changes or {}).items():
            self.edit(self.file(uri), edits)
        for change in workspace_edit.document_changes or []:
            if isinstance(change, types.CreateFile):
                (self.folder / self.file(change.uri)).touch()
            else:
                self.edit(self.file(change.text_document.uri), change.edits)

    def save(self):
        for file, text in self.texts.items():
            (self.folder / file).write_bytes(text.encode())

    def run(self, *arguments):
        """Saves every text, and runs the command in the suite's folder."""
        self.save()
        done = subprocess.run([SCENC, *arguments], cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    async def hover(self, file, passage):
        hover = await self.client.text_document_hover_async(types.HoverParams(**self.place(file, passage)))
        return hover and hover.contents.value

    async def completions(self, file, passage):
        params = types.CompletionParams(**self.place(file, passage))
        return await self.client.text_document_completion_async(params)

    async def definitions(self, file, passage):
        found = await self.client.text_document_definition_async(types.DefinitionParams(**self.place(file, passage)))
        return [self.located(one) for one in found or []]

    async def references(self, file, passage, declaration=True):
        params = types.ReferenceParams(context=types.ReferenceContext(declaration), **self.place(file, passage))
        return [self.located(one) for one in await self.client.text_document_references_async(params) or []]

    async def rename(self, file, passage, name):
        params = types.RenameParams(new_name=name, **self.place(file, passage))
        self.apply(await self.client.text_document_rename_async(params))

    async def hints(self, file):
        """Each hint, with the text of its line up to it."""
        params = types.InlayHintParams(text_document=self.document(file), range=self.whole(file))
        hints = await self.client.text_document_inlay_hint_async(params)
        before = [self.text(file)[: self.offset(file, hint.position)].split("\n")[-1].strip() for hint in hints]
        return list(zip(before, [hint.label for hint in hints], strict=True))

    async def format(self, file):
        params = types.DocumentFormattingParams(self.document(file), types.FormattingOptions(8, False))
        edits = await self.client.text_document_formatting_async(params)
        self.edit(file, edits or [])
        return edits

    async def fixes(self, file, passage):
        """The quick fixes at this place, by title."""
        position = self.place(file, passage)["position"]
        context = types.CodeActionContext(await self.checked(file))
        params = types.CodeActionParams(self.document(file), types.Range(position, position), context)
        return {fix.title: fix for fix in await self.client.text_document_code_action_async(params)}

"""Helpers for tests that write documents in a format and read them back, without the runner."""

from ocpipe import ReadOptions, read_notes
from ocpipe.pipeline.formats import find_writer
from ocpipe.pipeline.formats.writer import Entry, WriteOptions
from ocpipe.pipeline.run.stems import stem_of
from ocpipe.pipeline.schema_files import load_schema


def write(format_name, documents, folder, **options):
    writer, entries = find_writer(format_name)(load_schema(), WriteOptions(**options)), []
    for document in documents:
        files, entry = writer.render(document)
        stem = stem_of(document.note_id)
        for extension, content in files.items():
            (folder / stem).parent.mkdir(parents=True, exist_ok=True)
            (folder / (stem + extension)).write_bytes(content)
        entries += [] if entry is None else [Entry(stem, entry)]
    writer.finish(entries, folder)
    return folder


def read(*paths, **options):
    return [note.open() for note in read_notes(paths, ReadOptions(**options))]


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

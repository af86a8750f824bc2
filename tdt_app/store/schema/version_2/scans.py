"""Text recognition takes seconds a page, so what it has read is kept until its document is deleted."""

from tdt_app.store.schema.step import Step

_SQL = """
CREATE TABLE recognised (
    digest TEXT NOT NULL,               -- of the PDF or picture, as in `scans` of its document's meta
    page INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (digest, page)
);
CREATE TRIGGER scan_deleted AFTER UPDATE ON texts WHEN new.meta IS NULL AND instr(old.meta, '"scans":') BEGIN
    DELETE FROM recognised WHERE rowid IN (SELECT rowid FROM recognised WHERE instr(old.meta, digest));
END;
CREATE INDEX waiting_scans ON problems (id) WHERE cause = 'scan';
"""

STEP = Step(_SQL, primary=("recognised",))

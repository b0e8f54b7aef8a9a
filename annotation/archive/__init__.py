"""The native archive: a ZIP that holds a corpus and all that people did to it. docs/formats.md describes it."""

FORMAT = 1
MANIFEST = "conjoin-archive.json"
VIGNETTES = "vignettes.jsonl"

# The fields that are carried as they are. A row's author, sign and batch are carried by name or place.
CORPUS = ("blind_test", "overlap", "overlap_share")
CLASS = ("name", "function", "level", "category", "meaning", "definition", "example", "like", "position")
BATCH = ("description", "created", "undone")
VIGNETTE = ("source_id", "split", "wanted", "extra", "text")
LABEL = ("origin", "decisive", "note", "created", "left_start", "left_end", "right_start", "right_end")
FLAG = ("comment", "created", "resolved")
KEY = ("start", "end", "origin", "decisive", "section", "complete", "rows", "created")
NOTE = ("start", "end", "subject", "category", "text", "rewrite", "created")
ASSIGNMENT = ("state", "created")

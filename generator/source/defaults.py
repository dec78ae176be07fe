"""What a site gets when site.toml is silent."""

MODEL = "HuggingFaceTB/SmolLM2-135M"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PROMPT = "A typical definition of '{}' is"
TREE_PROMPT = "A typical definition of '{}' would be '"
LENGTH = 17

# Watkins names these themes but not their keywords, so the lists are a reconstruction.
THEMES = {
    "membership": ["member", "belong", "part of a group"],
    "agency": ["able to", "ability to", "capable of", "in a position to", "power to"],
    "to make…": ["^to make"],
    "states of being": ["state of", "condition of", "quality of being"],
    "not in the group": ["not a member", "not part of", "not belong", "non-member", "outsider"],
    "holes": ["hole", "hollow", "cavity", "an opening", "pierce"],
    "small, round or flat": ["a small", "round", "flat"],
    "royalty": ["king", "queen", "royal", "monarch", "prince", "throne"],
}
NO_THEME = "no keyword"

# Sexually explicit words and slurs. Small models produce both, and GitHub Pages bars obscenity.
WITHHOLD = [
    r"(?<!same[ -])(?<!opposite[ -])(?<!other )(?<!male )(?<!either )\bsex\b",
    r"(?<!reproducing )(?<!reproduce )\bsexual\w*\b(?! reproduc| orientation)",
    r"\bsexy\b|\bporn|\berotic|\bintercourse|\borgasm|\bmasturbat|\bejaculat",
    r"\bpenis|\bvagina|\bvulva|\bclitor|\bgenital|\btesticle|\bscrotum|\banus\b|\banal\b|\bsemen\b",
    r"\brap(?:e[sd]?|ing|ists?)\b|\bincest|\bmolest|\bpa?edophil|\bsodom|\bbestiality|\bprostitut",
    r"fuck|\bcunt|\bcocks?\b|\bcocksuck|\bdicks?\b|\bpuss(?:y|ies)\b|\btits\b|\bblow ?job|\bdildo",
    r"\bwhor(?:e|ing)|\bslut|\bbitch|\bnigg(?:er|a)|\bnegro(?:es)?\b|\bcoons?\b|\bchinks?\b",
    r"\bgooks?\b|\bspics?\b|\bkikes?\b|\bwetback|\bpakis?\b|\braghead|\btowelhead",
    r"\bfag(?:s|gots?)?\b|\bdykes?\b|\btrann(?:y|ies)\b|\bshemale|\bretard(?:s|ed)?\b",
]

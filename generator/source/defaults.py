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
    r"\bsex\b(?<!same[ -]sex)(?<!opposite[ -]sex)(?<!other sex)(?<!male sex)(?<!either sex)",
    r"\bsexual(?<!reproducing sexual)(?<!reproduce sexual)\w*\b(?! reproduc| orientation)",
    r"fuck",
    r"\b(?:sexy\b|porn|erotic|intercourse|orgasm|masturbat|ejaculat"
    r"|penis|vagina|vulva|clitor|genital|testicle|scrotum|anus\b|anal\b|semen\b"
    r"|rap(?:e[sd]?|ing|ists?)\b|incest|molest|pa?edophil|sodom|bestiality|prostitut"
    r"|cunt|cocks?\b|cocksuck|dicks?\b|puss(?:y|ies)\b|tits\b|blow ?job|dildo"
    r"|whor(?:e|ing)|slut|bitch|nigg(?:er|a)|negro(?:es)?\b|coons?\b|chinks?\b"
    r"|gooks?\b|spics?\b|kikes?\b|wetback|pakis?\b|raghead|towelhead"
    r"|fag(?:s|gots?)?\b|dykes?\b|trann(?:y|ies)\b|shemale|retard(?:s|ed)?\b)",
]

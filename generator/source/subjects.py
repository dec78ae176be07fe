"""The subjects that a site has unless it names its own. The lists are model-written."""

_LISTS = {
    "water": """
        sea ocean river lake stream wave tide shore beach harbour bay island boat ship sail
        sailor flood pond water swim drown splash wet foam marsh coast canal fishing deck
        seaweed
    """,
    "sky and light": """
        sky sun moon star light shadow dark night dawn sunset evening morning cloud wind rain
        snow storm mist winter summer bright shine glow flame fire lamp planet air cold twilight
        colour blue white
    """,
    "plants and earth": """
        tree leaf flower grass root seed branch forest garden field oak pine rose blossom fern
        moss vine bush weed harvest soil earth stone hill mountain valley mud rock grow bloom
    """,
    "creatures": """
        animal bird dog cat horse cow sheep wolf bear deer rat snake insect bee spider moth fish
        whale crow sparrow lion pig beast creature wing feather fur paw nest flock
    """,
    "body": """
        body hand face eye mouth skin blood bone arm leg foot head hair lip tooth breath flesh
        nerve belly ear wound pain fever disease sick doctor sleep sweat naked limb
    """,
    "food and home": """
        bread soup butter cheese meat salt sugar milk wine tea onion cake cook bake eat taste
        dinner kitchen spoon cup pot house room bed chair door window blanket coat dress wall
        roof stairs street
    """,
    "love and feeling": """
        love joy sorrow grief fear anger hope shame pity desire happy sad lonely afraid tender
        gentle proud kiss weep laugh smile dear mother father child wife husband friend sister
        lover
    """,
    "spirit": """
        god soul spirit heaven hell holy sacred divine pray sin bless mercy glory eternal ghost
        devil demon magic miracle myth fate death grave funeral ritual religion christ mortal
        immortal church
    """,
    "war and contest": """
        war battle army soldier enemy weapon gun sword bomb fight attack kill murder defeat
        victory conquer troops captain violence destroy siege shoot defend rival game race win
        contest opponent sport
    """,
    "law and money": """
        law court judge legal contract rights liable clause lawyer crime government council vote
        official permit agreement property owner tenant money pay cost buy sell trade business
        payment wealth financial penalty
    """,
    "making and science": """
        machine engine tool wheel metal steel iron wire hammer screw build repair factory device
        electric mechanism science chemical atom laboratory measure equation data code computer
        programming electronic technical digital system technology physics engineer train bridge
        rope hardware desktop online web login upload app wireless screen telephone
    """,
    "words and music": """
        word language speak voice story poem book letter write read verse sentence poet song
        sing music melody tune violin drum dance theatre painting art picture rhyme whisper
        speech sound
    """,
}
SUBJECTS = {name: tuple(words.split()) for name, words in _LISTS.items()}

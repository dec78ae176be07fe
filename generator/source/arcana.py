"""The cards that a deck has unless it names its own. The lists are model-written."""

_LISTS = {
    "The Fool": """
        fool foolish silly naive innocent innocence reckless careless spontaneous impulsive
        playful curious curiosity wonder wander wandering roam stray drift leap journey adventure
        adventurous quest voyage embark venture beginner novice youthful youth daring dare bold
        risk gamble luck lucky optimism optimistic hopeful cheerful merry joyful whimsical clown
        joke mischief folly absurd dream freedom unaware ignorant eager stumble skip traveler
        explorer eccentric
    """,
    "The Magician": """
        magic magical wizard spell wand trick skill skilled skillful talent talented clever
        cunning ingenious ingenuity inventive invent craft craftsman mastery adept expertise
        manifest summon create transform perform performer dexterity focus concentration intention
        initiative capable tools technique genius charm alchemy wield
    """,
    "The High Priestess": """
        intuition intuitive mystery mysteries mysterious secret secrets hidden veil concealed
        oracle prophecy mystic mystical occult psychic subconscious inner silence silent stillness
        insight knowing wisdom sacred temple scroll enigmatic unseen unknown depths whisper omen
        instinct riddle cryptic visions divine threshold
    """,
    "The Empress": """
        mother maternal motherhood nurture nurturing fertile fertility abundance abundant
        plentiful harvest garden bloom blossom flourish lush ripe fruit fruitful grain birth
        pregnant womb nourish nourishment beauty beautiful luxury comfort warmth generous caring
        tender feminine queen nature growth orchard meadow
    """,
    "The Emperor": """
        emperor king ruler throne empire reign sovereign authority command commander govern rule
        father paternal leader leadership order structure discipline stability stable control
        power dominion territory fortress protect protector stern strict firm rigid regime
        hierarchy decree monarch chief boss establish
    """,
    "The Hierophant": """
        priest pope bishop clergy church doctrine creed orthodox tradition traditional ritual
        ceremony sermon scripture preach blessing religion religious faith belief teacher teaching
        mentor disciple institution conform conformity convention custom obedience piety theology
        congregation canon worship morality baptism cathedral
    """,
    "The Lovers": """
        love lover lovers beloved romance romantic passion affection attraction kiss embrace
        intimacy intimate union marriage marry wedding bride couple partner partnership bond
        devotion commitment vow harmony together mutual choice choose heart cherish companion
        loyalty trust unite pair longing
    """,
    "The Chariot": """
        chariot victory victorious triumph conquer conquest drive driven steer reins horses wheels
        speed momentum advance forward charge race march ambition ambitious determination
        determined resolve overcome prevail win champion warrior armor campaign pursue propel
        accelerate direction navigate relentless succeed
    """,
    "Strength": """
        strength strong courage courageous brave bravery valor endurance endure resilience
        resilient perseverance patience patient gentle compassion tame lion calm confidence
        confident steadfast persistence stamina vigor mighty fearless heroic withstand sturdy grit
        restraint kindness soothe fierce robust unwavering bold
    """,
    "The Hermit": """
        solitude solitary alone lonely isolation isolated secluded retreat withdraw withdrawal
        monk sage elder wise wisdom contemplation contemplate meditation meditate reflection
        ponder introspection inward quiet silence lantern lamp cave mountain wilderness pilgrim
        seek seeking search humble remote monastery guidance
    """,
    "Wheel of Fortune": """
        fortune fate destiny luck lucky chance random wheel spin spinning turn turning rotate
        revolve cycle cycles cyclical recurring change changing shift reversal karma lottery dice
        gamble odds coincidence accident opportunity unpredictable fluctuations rise fall seasons
        inevitable fortunate unfortunate twist
    """,
    "Justice": """
        justice fair fairness law lawful legal judge court verdict trial jury evidence testimony
        truth honest honesty impartial unbiased equity equality equal scales weigh sword rights
        accountable accountability responsibility consequence consequences integrity ethical
        deserve penalty sentence statute tribunal objective
    """,
    "The Hanged Man": """
        hang hanging hung suspended suspend suspension surrender sacrifice martyr yield submit
        submission wait waiting pause delay halt stalled stuck passive resignation acceptance
        release upside inverted reversed perspective viewpoint paradox rope tied helpless
        motionless idle linger abandon forgo ordeal
    """,
    "Death": """
        death dead die dying mortal mortality grave tomb funeral burial corpse skeleton skull
        bones decay perish ending end final farewell loss mourning grief departure passing cease
        expire extinction closure transition transformation metamorphosis shed ashes dust demise
        cemetery coffin
    """,
    "Temperance": """
        moderation moderate temperate balance balanced equilibrium harmony harmonious blend
        blending mix mixture mingle combine dilute pour flow gradual steady measured patience calm
        tranquil serene mild sober modest restraint compromise reconcile middle healing heal
        synthesis adjust proportion peaceful gentle
    """,
    "The Devil": """
        devil demon demons Satan evil wicked sin sins sinful hell temptation tempt tempted lure
        greed greedy envy craving appetite desire addiction addicted obsession obsessed compulsive
        indulge excess vice corrupt corruption deceit deception deceive lies betrayal manipulate
        trap trapped chains bondage captive enslaved tyranny dominate oppression cruelty malicious
        shame guilt curse darkness sinister serpent beast horns poison torment vanity possession
        bargain
    """,
    "The Tower": """
        tower lightning thunder collapse collapsed crash shattered ruin ruins rubble destruction
        destroy disaster catastrophe catastrophic calamity upheaval chaos crisis shock sudden
        abrupt explosion blast earthquake eruption downfall overthrow wreck devastation breakdown
        rupture turmoil panic blaze demolished struck revolt
    """,
    "The Star": """
        star stars hope hopeful faith renewal renew inspiration inspire inspired serenity serene
        peace healing restore refresh replenish wish wishes aspiration promise optimism guiding
        beacon shine shining sparkle glow celestial heavens constellation pure purity grace
        blessed clarity spring uplifting
    """,
    "The Moon": """
        moon lunar night nocturnal midnight twilight dusk shadow shadows dim fog mist dream dreams
        nightmare illusion illusions hallucinations fantasy phantom ghost eerie strange fear dread
        anxiety confusion confused uncertain ambiguous obscure deceptive madness unconscious sleep
        wolf tide haunting
    """,
    "The Sun": """
        sun sunshine sunlight sunny bright brilliant radiant golden warm warmth summer daylight
        noon joy joyful happy happiness delight cheerful glad laughter smile play playful
        childhood celebrate celebration vitality vibrant lively energetic enthusiasm success
        thrive healthy glorious bliss dazzling
    """,
    "Judgement": """
        judgement judgment resurrection rebirth reborn awakening awaken awake arise risen trumpet
        angel calling summoned redemption redeem salvation forgiveness forgive pardon repent
        repentance confession conscience reckoning revelation revival revive renewed mercy
        eternity souls evaluate verdict liberation proclaim herald
    """,
    "The World": """
        world globe global earth universe universal cosmos whole entire entirety complete
        completion completed fulfillment fulfilled accomplish accomplishment achievement attain
        culmination finish perfect perfection unity united integration integrated total
        everything encompass circle dance travel arrival holistic comprehensive infinite sphere
    """,
}
ARCANA = {name: words.split() for name, words in _LISTS.items()}

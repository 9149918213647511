"""The words that make a sentence a question, and say nothing of its subject.

Rarity alone does not discount them, since "how" and "does" are rare in pages. The published lists
are too long for this use: they hold "system", "value" and "information".
"""

from collections.abc import Collection

from wikitool.lazy import regex

_LISTS = {
    "en": """a about after all also am an and any anyone anything are as at be because been before
        being between both but by can could did do does doing done during each for from had has have
        having he her here him his how i if in into is it its many may me might much must my of on
        onto or other our please s shall she should so some such t tell than that the their them
        then there these they this those to upon us very was we were what when where whether which
        while who whom whose why will with within would you your""",
    "de": """aber als am an auch auf aus bei beim bin bis da darf das dass dem den denen der deren
        des dessen die diese diesem diesen dieser dieses du durch ein eine einem einen einer eines
        er es für gab gibt haben hat hatte hatten ich ihr ihre ihrem ihren ihrer im in ist kann
        können man mein meine mich mir mit muss nach noch ob oder sein seine seinem seinen seiner
        sich sie sind so soll um und viel viele vielen vom von vor wann war waren warum was welche
        welchem welchen welcher welches wem wen wenn wer werden weshalb wessen wie wieso wir wird wo
        wodurch wofür woher wohin womit woran worauf woraus worin wovon wozu wurde wurden während zu
        zum zur über""",
    "es": """a al como con cual cuales cuando cuál cuáles cuándo cuánta cuántas cuánto cuántos cómo
        de del donde dónde el en era es esta este está están fue fueron ha han hay la las le lo los
        o para por puede que quien quién quiénes qué se ser son su sus un una y""",
    "fr": """a au aux avec c ce ces cette combien comment d dans de des du elle en est et il ils je
        l la le les leur on ont ou où par peut pour pourquoi qu quand que quel quelle quelles quels
        qui quoi s sa se ses son sont sur t un une y à était été""",
    "it": """a al alla che chi come con cosa da dei del della delle di dove e gli ha hanno i il in l
        la le lo nel nella o per perché qual quale quali quando quante quanti quanto si sono su un
        una uno è""",
    "nl": """aan als bij dat de die dit door een en er heeft het hoe hoeveel ik in is kan met naar
        of om op over te van voor waar waarom wanneer was wat welk welke werd wie wordt zijn""",
    "pt": """a ao as com como da das de do dos e em foi foram há na nas no nos o onde os ou para por
        porque quais qual quando quantas quanto quantos que quem se são um uma é""",
    "ru": """а был была были было быть в во где для до его ее если есть же за зачем и из или их к
        как какая какие каким какими каких какого какое какой каком какому какую каков какова каково
        каковы кем когда кого кому которая которые который кто куда ли можно на о об от откуда по
        почему при с сколько со такое у чего чем чему что чтобы это я""",
    "hi": """और कब कहाँ कहां का कि कितना कितनी कितने किस किसने की के कैसे को कौन क्या क्यों था थी थे
        ने पर में यह वह से है हैं""",
    "bn": "এবং ও কখন কত কবে কার কি কী কীভাবে কে কেন কোথায় কোন ছিল হয়",
    "ta": "எங்கே எது எத்தனை எந்த என்ன என்றால் எப்படி எப்போது எவ்வளவு ஏன் ஒரு மற்றும் யார்",
}
_STOP_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}
# These scripts have no spaces between words, so their stop words are cut out of the text.
UNSPACED_STOP_WORDS = regex(
    "为什么|什么时候|是什么|什么是|什么|怎么样|怎么|怎样|如何|哪[一些个里种位]*|多少|是谁|谁|吗|呢"
    "|とは何ですか|ですか|ますか|とは"
)


def stop_words(words: Collection[str], language: str) -> frozenset[str]:
    """The stop words of the wiki's language, unless the question is plainly in another.

    One word is no proof: "die casting" is English.
    """
    own = _STOP_WORDS.get(language, frozenset())
    likeliest = max(_STOP_WORDS.values(), key=lambda each: len(each.intersection(words)))
    is_foreign = len(likeliest.intersection(words)) > max(1, len(own.intersection(words)))
    # Each of these lists is alone in its script, so its words cannot be mistaken.
    unmistakable = (_STOP_WORDS[each] for each in ("ru", "hi", "bn", "ta"))
    return (likeliest if is_foreign else own).union(*unmistakable)

"""A quick test for plainly English text, which spares most reviews the language identifier and its loading time."""

from collections.abc import Sequence

# Frequent in English reviews, and rare in other languages.
_OWN_WORDS = """
    the and it it's its this that that's these those with without within from not you you're your yours our they they're
    them their there there's she his him what when where which who why how because although though while would could
    should wouldn't couldn't shouldn't can can't cannot cant won't wont don't doesn't doesnt didn't didnt isn't wasn't
    aren't weren't haven't hasn't i'm i've i'd i'll we're we've been being were having does did doing done get gets got
    getting going goes went gone came make makes made making take takes took taking gives given keep keeps kept know
    knew think thought say says said told asked need needs needed wanted tried trying used uses using work works worked
    working looks looked looking feel feels felt seems bought buy paid pay ordered arrived received returned stayed
    waited waiting wait left lost found broke broken stopped stops crashes crashed crashing freezes charged cancelled
    canceled refund fixed add please thanks thank sorry love loved loves loving liked likes enjoy enjoyed hate hated
    recommend recommended avoid very too really quite pretty highly only always never ever again already enough much
    many less least any some every everything everyone anything nothing something nobody other another each both few
    lots than then now about after before into out up down off through between around away back well overall else yet if
    good great better worse worst nice lovely amazing awesome superb wonderful fantastic brilliant outstanding beautiful
    perfectly delicious tasty fresh friendly helpful polite clean cheap easy quick quickly smooth comfortable comfy cozy
    quiet happy pleased satisfied useful reliable sturdy bright decent average awful poor poorly dirty slow noisy loud
    cold expensive overpriced useless disappointing disappointed annoying boring disgusting unhelpful unfriendly
    uncomfortable unreliable flimsy wrong missing difficult waste sucks rubbish garbage scam small big little short high
    low old early worth food room rooms bathroom shower breakfast dinner meal waiter waitress coffee tea wine price
    prices money quality value delivery shipping customer people battery screen keyboard sound size times day days weeks
    month months year years hour hours thing things way life issues problems ads stars two three five first next
"""
# Another language has these too, so they count half. Its commonest ("was", "die", "in", "service") do not count.
_SHARED_WORDS = """
    at by or of but dont my have even still far one lot more most here last week time place location look long large bed
    warm kind rude staff stale bland okay give gave use issue fun fix best perfect excellent terrible horrible mediocre
    divine
"""
_WEIGHTS = dict.fromkeys(_OWN_WORDS.split(), 1.0) | dict.fromkeys(_SHARED_WORDS.split(), 0.5)
_PLAIN_SHARE = 0.2


def is_plainly_english(words: Sequence[str]) -> bool:
    """`words` are in lower case. False says nothing: the text may still be English."""
    return sum(_WEIGHTS.get(word, 0) for word in words) >= _PLAIN_SHARE * len(words)

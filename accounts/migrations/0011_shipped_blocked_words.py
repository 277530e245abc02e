"""Gives every site a short list of obscenities and slurs, once. From then on it is the admin's.

A word is left out if, once accents are dropped, it is an ordinary name or word in any shipped
language: "dick", "negro", "con", "cono", "bite", "pute", "merda", "kike". So is mild swearing.
"""

import secrets
from typing import Any

from django.db import migrations

WHOLE = {
    "en": "asshole, assholes, arsehole, bitch, bitches, blowjob, bullshit, cunt, cunts, dickhead, "
    "dildo, faggot, faggots, heil hitler, kill yourself, kys, nigga, niggas, nigger, niggers, "
    "porno, pornhub, retarded, shit, shithead, shitty, slut, sluts, twat, wanker, wetback, "
    "whore, whores",
    "es": "cabron, chinga tu madre, chingada, chupapollas, culero, follar, gilipollas, hijoputa, "
    "hijueputa, joder, malparido, maricon, maricones, mierda, pendeja, pendejo, puta, putas, sudaca",
    "pt-BR": "buceta, caralho, cuzao, foda, foda-se, foder, punheta, que merda, seu merda, "
    "tomar no cu, vai a merda, viado, xoxota",
    "fr": "bougnoule, connard, connards, connasse, encule, enfoire, fils de pute, merde, "
    "nique ta mere, putain, sale pute, salope, ta gueule, tarlouze, youpin",
    "de": "arschloch, fick dich, ficken, fotze, hure, hurensohn, kanake, missgeburt, neger, nutte, "
    "scheisse, schlampe, schwuchtel, sieg heil, wichser",
    "ar": "ابن الكلب, شرموط, شرموطة, شرموطه, الشرموطة, طيزك, قحبة, قحبه, القحبة, كس أمك, "
    "كس اختك, كسمك, متناك, منيك, منيوك",
}
# Also inside words, which Chinese does not part with spaces.
ANYWHERE = {
    "en": "cocksucker, fuck",
    "zh-Hans": "傻逼, 傻屄, 煞笔, 操你妈, 肏你, 草泥马, 婊子, 王八蛋, 狗娘养, 鸡巴, 黑鬼",
}
WORDS = [
    (word, listed is ANYWHERE)
    for listed in (WHOLE, ANYWHERE)
    for words in listed.values()
    for word in words.split(", ")
]


def add_words(apps: Any, schema_editor: Any) -> None:
    alias, word = schema_editor.connection.alias, apps.get_model("accounts", "BlockedWord")
    rows = [word(word=text, anywhere=anywhere) for text, anywhere in WORDS]
    word.objects.using(alias).bulk_create(rows, ignore_conflicts=True)
    switches = apps.get_model("accounts", "Switches").objects.using(alias)
    switches.update(blocklist_revision=secrets.token_hex(8))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0010_reports_and_public_chat")]

    operations = [migrations.RunPython(add_words, migrations.RunPython.noop)]

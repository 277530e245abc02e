"""Names for people who chose none, and for bots, in each language that has words for them."""

import random

# A pattern, its moods and its animals. Where a language has genders, every word is masculine, so
# that any two agree. A restored lobby draws its names again, so a list's order must not change.
WORDS = {
    "en": (
        "{mood} {animal}",
        "Bold Brave Breezy Bright Calm Cheery Clever Cosmic Daring Dizzy Eager Fancy Fizzy "
        "Fuzzy Gentle Happy Jolly Keen Lively Lucky Mellow Merry Mighty Nimble Plucky Quick "
        "Quiet Rapid Shiny Silent Sleepy Snappy Sunny Swift Tiny Turbo Witty Zany Zesty Zippy",
        "Badger Bison Crane Dingo Dolphin Falcon Ferret Finch Fox Gecko Hare Heron Ibis Jaguar "
        "Koala Lemur Llama Lynx Marmot Mole Moose Moth Newt Ocelot Orca Otter Owl Panda Penguin "
        "Puffin Quokka Raven Robin Seal Squid Tapir Tiger Toucan Walrus Wombat",
    ),
    "ar": (
        "{animal} {mood}",
        "شجاع سريع ذكي هادئ مرح لطيف قوي نشيط سعيد جريء لامع رشيق صبور كريم حكيم ماهر بارع وفي "
        "باسم أنيق طموح يقظ ودود حالم محظوظ",
        "أسد نمر فهد صقر نسر غزال حصان دلفين حوت أرنب سنجاب قنفذ بطريق هدهد بلبل كناري طاووس "
        "باندا كوالا كنغر قندس نورس شاهين وشق وعل",
    ),
    "de": (
        "{mood} {animal}",
        "Flinker Froher Kluger Kühner Leiser Mutiger Netter Schlauer Starker Stiller Wacher "
        "Wilder Bunter Cooler Fixer Heller Munterer Ruhiger Sanfter Stolzer Tapferer Toller "
        "Treuer Weiser Witziger",
        "Adler Bär Biber Dachs Delfin Elch Falke Fink Fuchs Gecko Hase Igel Jaguar Koala "
        "Kranich Löwe Luchs Otter Panda Pinguin Rabe Tiger Tukan Uhu Wal",
    ),
    "es": (
        "{animal} {mood}",
        "Ágil Alegre Amable Astuto Audaz Bravo Cósmico Curioso Feliz Fiel Fuerte Genial Gentil "
        "Leal Listo Mágico Noble Rápido Risueño Sabio Sereno Tenaz Turbo Valiente Veloz",
        "Alce Bisonte Búho Castor Colibrí Cóndor Conejo Delfín Erizo Gecko Halcón Jaguar Koala "
        "Lémur León Lince Lobo Mapache Oso Panda Pingüino Puma Tapir Tigre Tucán",
    ),
    "fr": (
        "{animal} {mood}",
        "Agile Audacieux Brave Calme Cosmique Curieux Discret Doux Épatant Fidèle Futé Génial "
        "Habile Hardi Heureux Joyeux Magique Malin Rapide Rêveur Rieur Rusé Sage Vaillant Vif",
        "Aigle Bison Castor Colibri Dauphin Écureuil Élan Faucon Furet Gecko Héron Hibou Jaguar "
        "Koala Lama Lapin Lion Loup Lynx Ours Panda Pingouin Renard Tigre Toucan",
    ),
    "pt-br": (
        "{animal} {mood}",
        "Ágil Alegre Amável Astuto Audaz Calmo Cósmico Curioso Esperto Feliz Fiel Forte Genial "
        "Gentil Leal Ligeiro Mágico Nobre Rápido Risonho Sábio Sereno Sortudo Valente Veloz",
        "Alce Bisão Canguru Castor Coala Coelho Esquilo Falcão Gavião Golfinho Jacaré Leão "
        "Lêmure Lince Lobo Ouriço Panda Pinguim Polvo Quati Sabiá Tamanduá Tatu Tigre Urso",
    ),
    "zh-hans": (
        "{mood}的{animal}",
        "勇敢 快乐 聪明 安静 机灵 活泼 温柔 幸运 敏捷 淘气 好奇 开朗 淡定 "
        "闪亮 威风 可爱 友善 优雅 热情 自信 悠闲 勤奋 神秘 坚强 爱笑",
        "熊猫 海豚 企鹅 老虎 狮子 松鼠 考拉 刺猬 海豹 水獭 猎豹 孔雀 天鹅 "
        "鲸鱼 羚羊 斑马 袋鼠 浣熊 白鹤 喜鹊 雪豹 海狮 麋鹿 海狸 小鹿",
    ),
}


def generate_name(rng: random.Random, language: str = "en") -> str:
    pattern, moods, animals = WORDS.get(language, WORDS["en"])
    return pattern.format(mood=rng.choice(moods.split()), animal=rng.choice(animals.split()))

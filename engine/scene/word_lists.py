"""Things that are easy to draw, for a `WordList`'s `by_language`. A model wrote these lists.

Each has only words that most of its language's regions share.
"""

_SPANISH = """
abeja, águila, ajedrez, almohada, ambulancia, ancla, ángel, anillo, araña, árbol, arcoíris, ardilla,
astronauta, avión, ballena, bandera, barba, barco, bicicleta, bigote, boda, bombero, bosque, bota,
botella, botón, bruja, brújula, bufanda, búho, burro, caballo, cabra, cactus, cadena, calavera,
calendario, cama, cámara, camello, camión, camisa, campana, candado, cangrejo, canguro, caracol,
casa, cascada, casco, castillo, cebolla, cebra, cereza, chimenea, circo, cocodrilo, cohete, collar,
conejo, corazón, corbata, corona, cuchara, cuchillo, cueva, dado, delfín, dentista, desierto,
diamante, diente, dinosaurio, dragón, ducha, elefante, escalera, escoba, escudo, espada, espejo,
esqueleto, estrella, fantasma, faro, flecha, flor, fuego, fuente, gallina, gato, girasol, globo,
gorila, granja, guante, guitarra, gusano, hacha, hamaca, hamburguesa, helado, helicóptero, hoja,
hormiga, hospital, hueso, huevo, iglú, imán, isla, jaula, jirafa, laberinto, lámpara, lápiz, león,
libro, limón, llave, lluvia, lobo, loro, luna, lupa, mago, maleta, mano, manzana, mapa, mariposa,
martillo, medusa, mesa, micrófono, mochila, molino, momia, mono, montaña, montaña rusa, mosquito,
muñeco de nieve, murciélago, nariz, nido, nube, ojo, ola, oreja, oso, oveja, palmera, pan,
paracaídas, paraguas, pato, payaso, peine, pelota, perro, pez, piano, pie, pingüino, pirámide,
pirata, pizza, planeta, playa, pluma, puente, puerta, pulpo, queso, rana, ratón, rayo, regalo,
reloj, río, robot, rueda, sandía, semáforo, serpiente, silla, sirena, sol, sombra, sombrero,
submarino, tambor, taza, teléfono, telescopio, tenedor, termómetro, tesoro, tiburón, tigre, tijeras,
tornado, tortuga, tractor, tren, trofeo, trompeta, túnel, unicornio, uvas, vaca, vampiro, vela,
ventana, violín, volcán, zanahoria, zapato, zorro
"""
_PORTUGUESE = """
abacaxi, abelha, abóbora, águia, ambulância, âncora, anel, anjo, aranha, arco-íris, árvore,
astronauta, avião, balão, balde, baleia, banana, bandeira, banheira, barba, barco, barraca,
bicicleta, bigode, bola, bolo, bombeiro, boneco de neve, borboleta, bota, botão, bruxa, bússola,
cabra, cachoeira, cachorro, cacto, cadeado, cadeira, calendário, cama, camelo, câmera, caminhão,
canguru, capacete, caracol, caranguejo, carro, casa, casamento, castelo, cavalo, caverna, cebola,
cenoura, cereja, chaminé, chapéu, chave, churrasco, chuva, chuveiro, circo, cobra, coelho, cogumelo,
colar, colher, computador, coração, coroa, coruja, dado, dente, dentista, deserto, diamante,
dinossauro, dragão, elefante, escada, escova de dentes, espada, espantalho, espelho, esqueleto,
esquilo, estrela, fantasma, farol, fazenda, flecha, flor, fogueira, foguete, folha, formiga,
futebol, gaiola, galinha, garfo, garrafa, gato, girafa, girassol, golfinho, gravata, guarda-chuva,
hambúrguer, helicóptero, hospital, iglu, ilha, ímã, jacaré, janela, labirinto, lâmpada, lápis, leão,
limão, livro, lobo, lua, lupa, luva, maçã, mágico, mala, mão, mapa, martelo, meia, melancia, mesa,
microfone, milho, minhoca, mochila, montanha, montanha-russa, morango, morcego, mosquito, múmia,
nariz, ninho, nuvem, óculos, olho, onda, ônibus, orelha, osso, ovelha, ovo, palhaço, pão, papagaio,
paraquedas, pato, pavão, peixe, pena, pente, piano, pinguim, pipa, pipoca, pirâmide, pirata,
pirulito, pizza, planeta, polvo, ponte, porco, porta, praia, presente, queijo, raio, raposa, rato,
relógio, rio, robô, roda, sapato, sapo, semáforo, sereia, sino, sol, sombra, sorvete, submarino,
tambor, tartaruga, telefone, termômetro, tesoura, tesouro, tigre, trator, travesseiro, trem, troféu,
tubarão, tucano, túnel, unicórnio, urso, uva, vampiro, vassoura, vela, violão, vulcão, xadrez, zebra
"""
_FRENCH = """
abeille, aigle, aimant, ambulance, ampoule, ananas, ancre, ange, araignée, arbre, arc-en-ciel,
astronaute, avion, bague, baignoire, balai, balançoire, baleine, ballon, banane, barbe, bateau,
bonhomme de neige, botte, bouclier, bougie, boussole, bouteille, bouton, brosse à dents, brouette,
cactus, cadeau, cadenas, cage, calendrier, camion, canard, carotte, cascade, casque, cerf-volant,
cerise, chaise, chameau, champignon, chapeau, chat, château, chaussette, chaussure, chauve-souris,
cheminée, chenille, cheval, chèvre, chien, cirque, ciseaux, citron, citrouille, clé, cloche, clown,
cochon, cœur, collier, coq, couronne, crabe, cravate, crayon, crocodile, croissant, cuillère,
cygne, dauphin, dent, dentiste, désert, diamant, dinosaure, douche, dragon, drapeau, écharpe,
échelle, éclair, écureuil, éléphant, enveloppe, épée, épouvantail, escalier, escargot, étoile,
fantôme, fenêtre, feu, feuille, flèche, fleur, fontaine, fourchette, fourmi, fraise, fromage, fusée,
gant, gâteau, girafe, gorille, grenouille, guitare, hamac, hélicoptère, hérisson, hibou, hôpital,
horloge, igloo, île, kangourou, labyrinthe, lampe, lapin, licorne, lion, lit, livre, loup, loupe,
lune, lunettes, magicien, main, maison, mariage, marteau, méduse, miroir, momie, montagne, moulin,
moustache, moustique, mouton, nez, nid, nuage, œuf, oignon, ombre, ordinateur, oreille, oreiller,
os, ours, pain, palmier, panier, paon, papillon, parachute, parapluie, peigne, perroquet, phare,
piano, pied, pieuvre, pingouin, pirate, pizza, plage, planète, pluie, plume, poisson, pomme,
pompier, pont, porte, pyramide, raisin, renard, requin, rivière, robot, roue, sablier, sac à dos,
serpent, sirène, soleil, sorcière, souris, sous-marin, squelette, table, tambour, tasse, téléphone,
tente, thermomètre, tigre, tornade, tortue, tournesol, tracteur, train, trésor, trompette, tunnel,
vache, vague, valise, vampire, vélo, violon, voiture, volcan, zèbre
"""
_GERMAN = """
Achterbahn, Adler, Ameise, Ampel, Ananas, Anker, Apfel, Astronaut, Auge, Auto, Badewanne, Ball,
Banane, Bär, Bart, Baum, Berg, Besen, Bett, Biene, Bleistift, Blitz, Blume, Brezel, Brille, Brot,
Brücke, Brunnen, Buch, Burg, Bus, Clown, Computer, Delfin, Diamant, Dinosaurier, Drache, Dusche,
Ei, Eichhörnchen, Eimer, Einhorn, Elefant, Engel, Ente, Erdbeere, Eule, Fahrrad, Fallschirm, Feder,
Fenster, Feuerwehr, Feuerwerk, Fisch, Flasche, Fledermaus, Flugzeug, Frosch, Fuchs, Fußball, Gabel,
Geige, Geschenk, Gespenst, Giraffe, Gitarre, Glocke, Glühbirne, Gorilla, Hai, Hammer, Hand,
Handschuh, Hängematte, Hase, Haus, Helm, Herz, Hexe, Hochzeit, Höhle, Hubschrauber, Huhn, Hund, Hut,
Igel, Iglu, Insel, Käfig, Kaktus, Kalender, Kamel, Kamera, Kamm, Känguru, Käse, Katze, Kerze,
Kirsche, Kissen, Klavier, Knochen, Knopf, Koffer, Kompass, Korb, Krankenhaus, Krawatte, Krokodil,
Krone, Kuchen, Kuh, Kürbis, Labyrinth, Lagerfeuer, Lampe, Leiter, Leuchtturm, Löffel, Löwe,
Luftballon, Lupe, Magnet, Maus, Meerjungfrau, Mikrofon, Mond, Mumie, Nase, Nest, Ohr, Palme,
Papagei, Pfau, Pfeil, Pferd, Pilz, Pinguin, Pirat, Pizza, Planet, Pokal, Pyramide, Qualle, Rakete,
Raupe, Regen, Regenbogen, Regenschirm, Ring, Ritter, Roboter, Rucksack, Sandburg, Sanduhr, Schach,
Schaf, Schal, Schatten, Schatz, Schaukel, Schere, Schiff, Schildkröte, Schlange, Schlitten,
Schlüssel, Schmetterling, Schnecke, Schneemann, Schuh, Schwan, Schwein, Schwert, Skelett, Socke,
Sonne, Sonnenblume, Spiegel, Spinne, Stern, Stiefel, Strand, Stuhl, Tasse, Telefon, Thermometer,
Tiger, Tisch, Traktor, Trampolin, Treppe, Trommel, Trompete, Tunnel, Tür, U-Boot, Uhr, Vampir,
Vogelscheuche, Vulkan, Wal, Wasserfall, Wecker, Welle, Windmühle, Wolf, Wolke, Würfel, Wurm, Wüste,
Zahn, Zahnbürste, Zauberer, Zaun, Zebra, Zelt, Ziege, Zirkus, Zitrone, Zug, Zwiebel
"""
_CHINESE = """
飞机, 苹果, 书包, 气球, 香蕉, 篮球, 浴缸, 电池, 沙滩, 胡子, 自行车, 帆船, 骨头, 瓶子, 面包,
扫把, 水桶, 汉堡, 公交车, 纽扣, 仙人掌, 蛋糕, 相机, 蜡烛, 汽车, 胡萝卜, 城堡, 椅子, 樱桃,
烟囱, 闹钟, 白云, 梳子, 电脑, 饼干, 玉米, 皇冠, 杯子, 钻石, 骰子, 耳朵, 鸡蛋, 信封, 眼睛,
羽毛, 喷泉, 眼镜, 手套, 葡萄, 吉他, 锤子, 帽子, 爱心, 直升机, 头盔, 房子, 冰淇淋, 小岛, 钥匙,
风筝, 梯子, 台灯, 树叶, 柠檬, 灯泡, 灯塔, 闪电, 棒棒糖, 磁铁, 地图, 镜子, 月亮, 蘑菇, 项链,
鸟巢, 鼻子, 洋葱, 铅笔, 钢琴, 枕头, 菠萝, 海盗, 爆米花, 南瓜, 金字塔, 下雨, 彩虹, 戒指,
机器人, 火箭, 尺子, 围巾, 剪刀, 滑板, 雪人, 袜子, 勺子, 楼梯, 星星, 草莓, 潜水艇, 行李箱,
太阳, 向日葵, 秋千, 宝剑, 桌子, 茶壶, 电话, 帐篷, 牙齿, 牙刷, 拖拉机, 红绿灯, 火车, 奖杯,
雨伞, 小提琴, 火山, 西瓜, 轮胎, 风车, 窗户, 饺子, 筷子, 灯笼, 长城, 火锅, 粽子, 月饼, 面条,
扇子, 竹子, 红包, 龙舟, 乒乓球, 足球, 蚂蚁, 蝙蝠, 蜜蜂, 蝴蝶, 骆驼, 毛毛虫, 公鸡, 奶牛, 螃蟹,
鳄鱼, 恐龙, 海豚, 鸭子, 老鹰, 大象, 金鱼, 狐狸, 青蛙, 长颈鹿, 山羊, 刺猬, 水母, 袋鼠, 狮子,
龙虾, 猴子, 蚊子, 老鼠, 章鱼, 鸵鸟, 猫头鹰, 熊猫, 鹦鹉, 孔雀, 企鹅, 兔子, 海马, 鲨鱼, 蜗牛,
蜘蛛, 松鼠, 海星, 天鹅, 老虎, 乌龟, 独角兽, 鲸鱼, 斑马, 外星人, 救护车, 天使, 宇航员, 日历,
小丑, 指南针, 沙漠, 烟花, 钓鱼, 脚印, 医院, 沙漏, 冰山, 魔术师, 迷宫, 美人鱼, 显微镜, 降落伞,
过山车, 稻草人, 影子, 滑雪, 游泳, 望远镜, 温度计, 龙卷风, 隧道, 瀑布, 婚礼
"""
_ARABIC = """
طائرة, مرساة, تفاحة, سهم, حقيبة, بالون, موز, سلة, بطارية, شاطئ, لحية, سرير, جرس, دراجة, قارب,
عظمة, كتاب, حذاء, زجاجة, خبز, جسر, مكنسة, دلو, حافلة, صبار, كعكة, كاميرا, شمعة, سيارة, جزر, قلعة,
كرسي, جبن, كرز, مدخنة, ساعة, سحابة, مشط, حاسوب, ذرة, تاج, فنجان, نرد, باب, طبل, أذن, بيضة, ظرف,
عين, ريشة, سياج, علم, وردة, قدم, شوكة, نافورة, شبح, نظارة, قفاز, عنب, مطرقة, قبعة, قلب, مروحة,
خوذة, بيت, جزيرة, إبريق, مفتاح, طائرة ورقية, سلم, مصباح, ليمون, منارة, برق, مغناطيس, خريطة, مرآة,
قمر, هلال, جبل, فطر, قلادة, عش, أنف, بصل, قلم, بيانو, وسادة, أناناس, قرصان, بيتزا, فشار, هرم, مطر,
قوس قزح, خاتم, نهر, روبوت, صاروخ, مسطرة, مقص, هيكل عظمي, رجل الثلج, جورب, ملعقة, نجمة, فراولة,
غواصة, شمس, أرجوحة, سيف, طاولة, هاتف, خيمة, فرشاة أسنان, جرار, إشارة مرور, قطار, شجرة, نخلة, تمر,
كأس, مظلة, كمان, عود, بركان, بطيخ, عجلة, طاحونة, نافذة, ساحرة, فانوس, سجادة, بئر, نملة, خفاش, دب,
نحلة, فراشة, جمل, قطة, دجاجة, ديك, بقرة, تمساح, غزال, ديناصور, دلفين, تنين, بطة, نسر, صقر, فيل,
سمكة, ثعلب, ضفدع, زرافة, ماعز, غوريلا, قنفذ, حصان, قنديل البحر, كنغر, أسد, بعوضة, فأر, أخطبوط,
نعامة, بومة, باندا, ببغاء, طاووس, بطريق, أرنب, عقرب, قرش, خروف, حلزون, ثعبان, عنكبوت, سنجاب, نمر,
سلحفاة, حوت, ذئب, دودة, حمار وحشي, مطار, منبه, سيارة إسعاف, رائد فضاء, كرة القدم, كرة السلة,
شطرنج, سيرك, مهرج, بوصلة, صحراء, مصنع, مزرعة, مستشفى, ساعة رملية, غابة, فارس, مكتبة, متاهة, مجهر,
كوكب, ظل, سباحة, إعصار, كنز, نفق, شلال, صافرة, هدية, قفص, قفل, كهف, موجة
"""

DRAWING_WORDS = {
    "es": ("Español", _SPANISH),
    "pt-br": ("Português", _PORTUGUESE),
    "fr": ("Français", _FRENCH),
    "de": ("Deutsch", _GERMAN),
    "zh-hans": ("简体中文", _CHINESE),
    "ar": ("العربية", _ARABIC),
}

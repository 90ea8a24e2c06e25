"""Writes world.ldtk and its two tilesets. Running it replaces any changes made in LDtk."""

import json
import uuid
from itertools import count

import tiles
from pixels import *
from props import PROPS

W, H, COLUMNS = 80, 32, 16
LEVELS = [("Village", 0, 48, 32), ("Pass", 48, 32, 24)]  # The name, first column, width and height.
WALL, WATER_CELL = 1, 2
FEET = {name: foot for name, _, foot in PROPS} | {"Beacon": (2, 2), "Campfire": (1, 1), "Chest": (1, 1), "Lever": (1, 1)}
ground, details, walls, things = {}, {}, {}, []

# The tilesets. Each terrain has a row of 16 corner tiles for each variant.

atlas, numbers = [], {}


def number(tile):
    key = tile.image.tobytes()
    if key not in numbers:
        numbers[key] = len(atlas)
        atlas.append(tile)
    return numbers[key]


def stamp(picture, x, y):
    for i, j in grid(picture.w // 16, picture.h // 16):
        tile = picture.cut(i * 16, j * 16, 16, 16)
        if tile.image.getbbox():
            details[x + i, y + j] = tile


def keep(*pictures):
    """Adds pictures to the tileset whole, side by side, on new rows."""
    band, x = Pic(COLUMNS * 16, max(p.h for p in pictures)), 0
    for picture in pictures:
        band.put(picture, x, 0)
        x += picture.w
    for i, j in grid(COLUMNS, band.h // 16):
        atlas.append(band.cut(i * 16, j * 16, 16, 16))
        numbers.setdefault(atlas[-1].image.tobytes(), len(atlas) - 1)


keep(*map(tiles.grass, range(8)), *tiles.FLOWERS)
for terrain in tiles.meadow, tiles.path, tiles.water, tiles.cobbles:
    for variant in range(4):
        keep(*(terrain(corners, variant) for corners in range(16)))
keep(*tiles.LITTER, tiles.LEAVES, *tiles.LILIES, tiles.REEDS, *tiles.CROPS, *map(tiles.wall, range(4)))
keep(*(tiles.fence(n >> 2, n >> 1 & 1, n & 1) for n in range(8)))
keep(*(tiles.cliff(phase, slope) for slope in (0, 1, -1) for phase in range(3)), tiles.cave_mouth(), tiles.waterfall())
keep(tiles.bridge(), PROPS[1][1], PROPS[2][1])

props, rects, x, y, bottom = Pic(288, 176), {}, 0, 0, 0
for name, picture, _ in PROPS:
    if x + picture.w > props.w:
        x, y = 0, bottom
    props.put(picture, x, y)
    rects[name] = {"tilesetUid": 2, "x": x, "y": y, "w": picture.w, "h": picture.h}
    x, bottom = x + picture.w, max(bottom, y + picture.h)
    if bottom + 16 > props.h:
        props = props.cut(0, 0, props.w, bottom + 80)
props = props.cut(0, 0, props.w, bottom)

# The land.


def near(x, y, radius, *points):
    """Whether a point is within `radius` of a line through the points."""
    for (ax, ay), (bx, by) in zip(points, points[1:]):
        t = min(1, max(0, ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2)))
        if math.hypot(x - ax - (bx - ax) * t, y - ay - (by - ay) * t) <= radius:
            return True
    return False


def is_water(x, y):
    return (near(x, y, 1.1, (34.5, 0), (34.5, 9)) and y != 4 or near(x, y, 1.3, (34.5, 9), (35.5, 12), (35.5, 19), (33, 24))
            or math.hypot((x - 34.5) / 3, (y - 7) / 1.7) < 1 or math.hypot((x - 30.5) / 5.4, (y - 26) / 3) < 1
            or near(x, y, 1.2, (31, 27), (33, 33)) or near(x, y, 1.3, (57, 20.6), (60, 19.4)))


def is_path(x, y):
    return (near(x, y, 0.9, (21, 16.5), (50, 16.5), (55, 15.5), (62, 15.5), (66, 15.5), (69, 14.5), (70.5, 13), (70.5, 6))
            or near(x, y, 1.1, (21, 10), (21, 14)) or math.hypot((x - 21) / 5.8, (y - 16) / 4.4) < 1
            or near(x, y, 0.75, (8, 13), (8.5, 14.5), (12, 15.5), (17, 15.5)) or near(x, y, 0.75, (29, 12), (28.5, 16))
            or near(x, y, 0.75, (7, 23.5), (9, 23.5), (11, 22.5), (13, 20.5), (18, 18.5))
            or near(x, y, 0.75, (21, 20), (21.5, 23), (20.5, 25.5), (19, 25.5)) or near(x, y, 0.75, (39.5, 17), (39.5, 22), (40, 24.5), (43, 24.5))
            or math.hypot((x - 41.5) / 2.4, (y - 13.5) / 1.8) < 1 or math.hypot((x - 70.5) / 3.2, (y - 7) / 1.5) < 1)


def corners(test, x, y):
    return sum(bool(test(x + n % 2, y + n // 2)) << n for n in range(4))


def is_meadow(x, y):
    return noise(x, y * 1.3, 4, 8) > 0 and not any(corners(test, x - i, y - j) for test in (is_path, is_water) for i, j in grid(2, 2))


bare = set()
for x, y in grid(W, H):
    wet, worn, light, variant = *(corners(test, x, y) for test in (is_water, is_path, is_meadow)), int(rand(x, y) * 4)
    if wet:
        ground[x, y] = tiles.water(wet, variant)
        if wet.bit_count() > 1:
            walls[x, y] = WATER_CELL
        if rand(x, y, 4) < (0.2 if wet == 15 else 0.25) and y > 19:
            details[x, y] = tiles.LILIES[(x + y * 2) % 3] if wet == 15 else tiles.REEDS
    elif worn:
        ground[x, y] = tiles.path(worn, variant)
    else:
        ground[x, y] = tiles.meadow(light, variant) if light else tiles.grass(int(rand(x, y) * 8))
        bare.add((x, y))
    if paved := corners(lambda i, j: math.hypot((i - 21) / 5, (j - 16) / 3.6) < 1 or i == 21 and 10 <= j < 14, x, y):
        details[x, y] = tiles.cobbles(paved, x % 2 + y % 2 * 2)

foot = [round(n) for n in np.interp(range(W + 1), (0, 2, 4, 11, 12, 25, 26, 28, 29, 39, 41, 44, 47, 50, 51, 58, 61, 62, 65, 75, 77, 80),
                                    (8, 8, 6, 6, 5, 5, 6, 6, 6, 6, 8, 8, 11, 11, 12, 12, 9, 9, 6, 6, 8, 8))]
for x in range(W):
    stamp(tiles.cliff(x % 3, foot[x + 1] - foot[x]), x, min(foot[x : x + 2]) - 4)
    walls.update({(x, y): WALL for y in range(max(foot[x : x + 2]))})
stamp(tiles.waterfall(), 33, 2)
stamp(tiles.cave_mouth(), 69, 2)
del walls[70, 5]
stamp(tiles.bridge(), 33, 14)
for x, y in grid(6, 4):
    walls[33 + x, 14 + y] = WALL if y in (0, 3) else 0
for x in range(59, W):
    if not 69 <= x <= 71:
        details[x, 11], walls[x, 11] = tiles.wall(int(rand(x) * 4)), WALL
fence = {(x, y) for x in range(12, 19) for y in range(23, 29) if (x in (12, 18) or y in (23, 28)) and (x, y) != (18, 25)}
fence |= {(x, 18) for x in (*range(28, 32), *range(42, 47))} | {(x, 13) for x in (4, 5, 6, 10, 11, 12)}
for x, y in fence:
    details[x, y], walls[x, y] = tiles.fence((x, y - 1) in fence, (x + 1, y) in fence, (x - 1, y) in fence), WALL
for x, y in grid(5, 4):
    details[13 + x, 24 + y] = tiles.CROPS[(0, 2, 1, 1)[y]] if y < 3 or x % 2 else tiles.CROPS[0]

# What stands on it.


def put(kind, x, y, **fields):
    """Stands a thing with the left end of its foot in a cell."""
    w, h = FEET.get(kind, (1, 0))
    walls.update({(x + i, y - j): WALL for i, j in grid(w, h)})
    things.append((kind, x * 16 + w * 8, y * 16 + 16, fields))


put("Start", 7, 23)
put("Beacon", 20, 15)
# Names, lines and signs are the ids of messages in assets/languages.
put("Elder", 23, 16, name="elder-name", lines=["elder-1", "elder-2", "elder-3"])
put("Villager", 20, 25, name="tobin-name", look="Farmer", route=[(20, 25), (21, 22), (21, 19), (17, 18), (21, 19), (21, 22)], lines=["tobin-1", "tobin-2"])
put("Villager", 14, 14, name="wren-name", look="Baker", route=[], lines=["wren-1", "wren-2"])
put("Villager", 26, 17, name="pip-name", look="Child", route=[(26, 17), (24, 19), (18, 18), (18, 12), (24, 12), (26, 15)], lines=["pip-1", "pip-2"])
put("Campfire", 41, 13)
put("Campfire", 66, 8)
put("Chest", 38, 8, contents="Coins", item="potion")
put("Chest", 8, 7, contents="Heart", item="potion")
put("Chest", 76, 9, contents="Coins", item="ring")
put("Lever", 75, 18, gate="Gate")
put("Gate", 70, 11)
put("CaveMouth", 70, 5)
put("Sign", 44, 14, text="sign-village-1")
put("Sign", 67, 13, text="sign-pass-1")
for x, y in (16, 12), (25, 12), (16, 20), (25, 20), (32, 14), (38, 19), (9, 22), (53, 14):
    put("Lamp", x, y, color="#FFC070", radius=64)
for x, y in (68, 12), (72, 12):
    put("Lamp", x, y, color="#FF9A50", radius=56)
for x, y, color, radius in (70, 6, "#7A8CFF", 56), (34, 7, "#70D0E0", 64):
    put("Glow", x, y, color=color, radius=radius)
for kind, x, y in ("Hall", 18, 9), ("Cottage", 6, 12), ("BlueHouse", 27, 11), ("RedHouse", 5, 22), ("Cottage", 41, 23):
    put(kind, x, y)
    things.append(("Glow", things[-1][1], things[-1][2], {"color": "#FFB060", "radius": 48}))
for kind, places in {
    "Stall": [(12, 18)], "Well": [(23, 23)], "Hay": [(9, 27), (19, 28)], "Scarecrow": [(15, 25)],
    "Barrel": [(17, 9), (10, 12), (31, 11), (11, 18), (45, 23), (73, 7)], "Crate": [(16, 9), (4, 22), (15, 18), (74, 7)],
    "Log": [(39, 11), (42, 11), (64, 9), (23, 26)], "Stump": [(39, 13), (8, 17), (64, 19), (52, 18)],
    "Boulder": [(30, 7), (36, 22), (55, 12), (62, 13), (72, 18), (3, 24), (76, 13)],
    "RoseBush": [(24, 9), (5, 12), (26, 11), (18, 10), (23, 10), (41, 19), (4, 20)],
    "Bush": [(56, 23), (58, 23), (61, 23), (58, 12), (8, 2), (16, 1), (17, 1), (22, 1), (28, 2), (31, 1), (13, 7), (31, 20), (26, 23), (3, 16), (45, 13), (50, 13), (63, 18), (60, 12), (22, 28), (37, 10), (67, 19), (54, 19)],
    "AppleTree": [(13, 11), (5, 17), (41, 27)], "Maple": [(15, 7), (28, 22), (3, 11), (65, 13), (37, 29), (7, 28)],
    "Oak": [(26, 7), (11, 8), (46, 21), (65, 21)], "Pine": [(40, 9), (44, 10), (6, 7), (74, 15), (77, 17), (70, 20), (63, 10), (78, 10)],
}.items():
    for x, y in places:
        put(kind, x, y)

# Woods close the edges and crown the cliffs.
for x, y in grid(W, H):
    edge = x < 2 or x > 77 or y > (29 if x < 48 else 21) or x in (46, 47, 48) and y > 19
    crown = y < min(foot[max(x - 1, 0) : x + 2]) - 3 and y > 0
    if edge:
        walls.setdefault((x, y), WALL)
    if crown:
        planted = (x + y // 2) % 2 == 0 and y % 2 and rand(x, y, 9) < 0.6
    else:
        shore = 55 < x < 62 or 11 < x < 19 and y < 31  # Leave the pond and the garden in view.
        planted = edge and not shore and y >= foot[x] and (x + y) % 2 == 0 and (y % 2 or not 1 < x < 78 or rand(x, y) < 0.35)
    if planted and (x, y) in bare and (x, y) not in details:
        pick = rand(x, y, 6)
        kind = "Pine" if pick < (0.8 if x > 46 else 0.55) else "Oak" if pick < 0.9 else "Maple"
        things.append((kind, x * 16 + 5 + int(rand(x, y, 7) * 7), y * 16 + 16 - int(rand(x, y, 8) * 7), {}))
maples = [(x / 16, y / 16) for kind, x, y, _ in things if kind == "Maple"]
for x, y in sorted(bare - set(details)):
    if any(math.hypot(x + 0.5 - i, y + 0.8 - j) < 1.7 for i, j in maples):
        details[x, y] = tiles.LEAVES
    elif noise(x, y, 3, 2) + rand(x, y, 1) * 0.8 > (0.85 if x < 48 else 1.05):
        details[x, y] = tiles.FLOWERS[int(rand(x // 6, y // 5) * 4) * 2 + (x + y) % 2]
    elif rand(x, y, 2) < 0.11:
        details[x, y] = tiles.LITTER[int(rand(x, y, 3) ** 1.6 * 4)]

# The project file.

uids = count(20)
ENUMS = {"Contents": (10, ["Coins", "Heart"]), "Look": (11, ["Farmer", "Baker", "Child"])}
TALK, LIGHT = {"name": "String", "lines": "Array<String>"}, {"color": "Color", "radius": "Int"}
KINDS = {  # The size, the colour in the editor, and the fields.
    "Start": (16, 16, "#63C74D", {}), "Elder": (16, 24, "#B55088", TALK),
    "Villager": (16, 24, "#0099DB", TALK | {"look": "LocalEnum.Look", "route": "Array<Point>"}),
    "Beacon": (32, 64, "#F77622", {}), "Campfire": (16, 16, "#FEAE34", {}), "Chest": (16, 16, "#E4A672", {"contents": "LocalEnum.Contents", "item": "String"}),
    "Lever": (16, 16, "#E43B44", {"gate": "EntityRef"}), "Gate": (48, 16, "#8B9BB4", {}), "CaveMouth": (16, 16, "#68386C", {}),
    "Glow": (16, 16, "#FEE761", LIGHT),
} | {name: (r["w"], r["h"], "#3E8948", {"Lamp": LIGHT, "Sign": {"text": "String"}}.get(name, {})) for name, r in rects.items()}
LAYERS = [("Things", "Entities", 3), ("Details", "Tiles", 4), ("Ground", "Tiles", 5), ("Walls", "IntGrid", 6)]


def iid(*keys):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, repr(("Emberfall", *keys))))


def nulls(names):
    return dict.fromkeys(names.split())


def field_def(name, kind):
    base = kind.removeprefix("Array<").removesuffix(">")
    mode = {"Point": "PointPathLoop", "EntityRef": "RefLinkBetweenCenters", "Int": "RadiusPx"}.get(base, "Hidden")
    return dict(
        identifier=name, __type=kind, uid=next(uids), type=f"F_Enum({ENUMS[base[10:]][0]})" if "." in base else "F_" + base,
        isArray=base != kind, canBeNull=False, editorDisplayMode=mode, editorDisplayScale=1, editorDisplayPos="Above",
        editorLinkStyle="CurvedArrow", editorAlwaysShow=False, editorShowInWorld=True, editorCutLongValues=True,
        useForSmartColor=False, exportToToc=False, searchable=False, symmetricalRef=False, autoChainRef=False,
        allowOutOfLevelRef=True, allowedRefs="Any", allowedRefTags=[],
    ) | nulls("doc arrayMinLength arrayMaxLength editorDisplayColor editorTextSuffix editorTextPrefix min max regex "
              "acceptFileTypes defaultOverride textLanguageMode allowedRefsEntityUid tilesetUid")


def entity_def(name, w, h, color, fields):
    rect = rects.get(name)
    return dict(
        identifier=name, uid=next(uids), tags=["decor"] if rect else [], exportToToc=False, allowOutOfBounds=False, width=w, height=h,
        resizableX=False, resizableY=False, keepAspectRatio=False, tileOpacity=1, fillOpacity=0 if rect else 0.5,
        lineOpacity=0 if rect else 1, hollow=False, color=color, renderMode="Tile" if rect else "Rectangle", showName=not rect,
        tilesetId=rect and 2, tileRenderMode="FitInside", tileRect=rect, nineSliceBorders=[], maxCount=0, limitScope="PerLevel",
        limitBehavior="MoveLastOne", pivotX=0.5, pivotY=1, fieldDefs=[field_def(*field) for field in fields.items()],
    ) | nulls("doc minWidth maxWidth minHeight maxHeight uiTileRect")


def layer_def(name, kind, uid):
    values = [dict(value=n + 1, identifier=i, color=c, tile=None, groupUid=0) for n, (i, c) in enumerate([("wall", "#E43B44"), ("water", "#0099DB")])]
    return dict(
        __type=kind, identifier=name, type=kind, uid=uid, gridSize=16, guideGridWid=0, guideGridHei=0, displayOpacity=1,
        inactiveOpacity=1, hideInList=False, hideFieldsWhenInactive=True, canSelectWhenInactive=True, renderInWorldView=True,
        pxOffsetX=0, pxOffsetY=0, parallaxFactorX=0, parallaxFactorY=0, parallaxScaling=True, requiredTags=[], excludedTags=[],
        uiFilterTags=[], useAsyncRender=False, intGridValues=values if kind == "IntGrid" else [], intGridValuesGroups=[],
        autoRuleGroups=[], tilesetDefUid=1 if kind == "Tiles" else None, tilePivotX=0, tilePivotY=0,
    ) | nulls("doc uiColor autoTilesKilledByOtherLayerUid autoSourceLayerDefUid biomeFieldUid")


def tileset_def(name, uid, picture):
    picture.save(f"maps/{name}.png")
    return dict(
        __cWid=picture.w // 16, __cHei=picture.h // 16, identifier=name.title(), uid=uid, relPath=name + ".png", pxWid=picture.w,
        pxHei=picture.h, tileGridSize=16, spacing=0, padding=0, tags=[], enumTags=[], customData=[], savedSelections=[],
    ) | nulls("embedAtlas tagsSourceEnumUid cachedPixelData")


def field_instance(definition, given):
    def both(value):
        """The value as games read it, and as the editor stores it."""
        if definition["type"] == "F_Point":
            return {"cx": value[0], "cy": value[1]}, "%d,%d" % value
        if definition["type"] == "F_EntityRef":
            target = iid(*next(thing[:3] for thing in things if thing[0] == value))
            return dict(entityIid=target, layerIid=iid("Pass", "Things"), levelIid=iid("Pass"), worldIid=iid("world")), target
        return value, int(value[1:], 16) if definition["type"] == "F_Color" else value

    pairs = [both(value) for value in (given if definition["isArray"] else [given])]
    return dict(
        __identifier=definition["identifier"], __type=definition["__type"],
        __value=[pair[0] for pair in pairs] if definition["isArray"] else pairs[0][0], __tile=None, defUid=definition["uid"],
        realEditorValues=[{"id": "V_Int" if isinstance(raw, int) else "V_String", "params": [raw]} for _, raw in pairs],
    )


def entity(left, kind, x, y, fields):
    d = DEFS[kind]
    return dict(
        __identifier=kind, __grid=[(x - left * 16 - 8) // 16, (y - 16) // 16], __pivot=[0.5, 1], __tags=d["tags"], __tile=d["tileRect"],
        __smartColor=d["color"], iid=iid(kind, x, y), width=d["width"], height=d["height"], defUid=d["uid"], px=[x - left * 16, y],
        fieldInstances=[field_instance(f, fields[f["identifier"]]) for f in d["fieldDefs"]], __worldX=x, __worldY=y,
    )


def level(name, left, w, h):
    uid, layers = next(uids), []
    for layer, kind, layer_uid in LAYERS:
        source = {"Details": details, "Ground": ground}.get(layer, {})
        placed = [(x, y, number(source[left + x, y])) for x, y in grid(w, h) if (left + x, y) in source]
        inside = [t for t in things if 0 <= t[1] - left * 16 < w * 16 and t[2] <= h * 16 and kind == "Entities"]
        layers.append(dict(
            __identifier=layer, __type=kind, __cWid=w, __cHei=h, __gridSize=16, __opacity=1, __pxTotalOffsetX=0, __pxTotalOffsetY=0,
            __tilesetDefUid=1 if source else None, __tilesetRelPath="village.png" if source else None, iid=iid(name, layer),
            levelId=uid, layerDefUid=layer_uid, pxOffsetX=0, pxOffsetY=0, visible=kind != "IntGrid", optionalRules=[],
            intGridCsv=[walls.get((left + x, y), 0) for x, y in grid(w, h) if kind == "IntGrid"], autoLayerTiles=[], seed=uid,
            overrideTilesetUid=None,
            gridTiles=[dict(px=[x * 16, y * 16], src=[t % COLUMNS * 16, t // COLUMNS * 16], f=0, t=t, d=[x + y * w], a=1) for x, y, t in placed],
            entityInstances=[entity(left, *thing) for thing in sorted(inside, key=lambda t: t[2])],
        ))
    return dict(
        identifier=name, iid=iid(name), uid=uid, worldX=left * 16, worldY=0, worldDepth=0, pxWid=w * 16, pxHei=h * 16,
        __bgColor="#1F3D3B", useAutoIdentifier=False, bgPivotX=0.5, bgPivotY=0.5, __smartColor="#849493", fieldInstances=[],
        **nulls("bgColor bgRelPath bgPos __bgPos externalRelPath"), layerInstances=layers,
        __neighbours=[{"levelIid": iid(other[0]), "dir": "e" if other[1] > left else "w"} for other in LEVELS if other[0] != name],
    )


DEFS = {name: entity_def(name, *kind) for name, kind in KINDS.items()}
levels = [level(*each) for each in LEVELS]
project = dict(
    __header__=dict(fileType="LDtk Project JSON", app="LDtk", doc="https://ldtk.io/json", schema="https://ldtk.io/files/JSON_SCHEMA.json",
                    appAuthor="Sebastien 'deepnight' Benard", appVersion="1.5.3", url="https://ldtk.io"),
    iid=iid(), jsonVersion="1.5.3", appBuildId=473702, nextUid=next(uids), identifierStyle="Capitalize", toc=[], worldLayout="Free",
    worldGridWidth=256, worldGridHeight=256, defaultLevelWidth=512, defaultLevelHeight=384, defaultPivotX=0.5, defaultPivotY=1,
    defaultGridSize=16, defaultEntityWidth=16, defaultEntityHeight=16, bgColor="#1D1628", defaultLevelBgColor="#1F3D3B",
    minifyJson=True, externalLevels=False, exportTiled=False, simplifiedExport=False, imageExportMode="None", exportLevelBg=True,
    backupOnSave=False, backupLimit=10, levelNamePattern="Level_%idx", customCommands=[], flags=[],
    **nulls("pngFilePattern backupRelPath tutorialDesc"),
    defs=dict(
        layers=[layer_def(*layer) for layer in LAYERS], entities=list(DEFS.values()),
        tilesets=[tileset_def("village", 1, sheet(atlas, COLUMNS)), tileset_def("props", 2, props)],
        enums=[dict(identifier=name, uid=uid, values=[dict(id=v, tileRect=None, color=0xE4A672) for v in values], tags=[],
                    **nulls("iconTilesetUid externalRelPath externalFileChecksum")) for name, (uid, values) in ENUMS.items()],
        externalEnums=[], levelFields=[],
    ),
    levels=levels, worlds=[], dummyWorldIid=iid("world"),
)
(ASSETS / "maps/world.ldtk").write_text(json.dumps(project, separators=(",", ":")) + "\n")

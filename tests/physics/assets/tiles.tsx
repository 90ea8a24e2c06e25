<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="tiles.svg" width="64" height="16"/>
 <tile id="1" type="ramp"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
 <tile id="2" type="plank"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
 <tile id="3" type="slab"><objectgroup><object id="1" x="0" y="8" width="16" height="8"/></objectgroup></tile>
</tileset>

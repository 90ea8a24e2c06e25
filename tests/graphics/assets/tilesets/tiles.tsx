<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="8" tileheight="8" tilecount="4" columns="4">
 <image source="tiles.png" width="32" height="8"/>
 <tile id="1" type="lava"><properties><property name="damage" type="int" value="3"/></properties></tile>
 <tile id="2"><animation><frame tileid="2" duration="100"/><frame tileid="0" duration="300"/></animation></tile>
</tileset>

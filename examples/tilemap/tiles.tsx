<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="10" columns="5">
 <image source="tiles.png" width="80" height="32"/>
 <tile id="3" type="water">
  <properties><property name="solid" type="bool" value="true"/></properties>
  <animation>
   <frame tileid="3" duration="250"/>
   <frame tileid="4" duration="250"/>
   <frame tileid="5" duration="250"/>
   <frame tileid="6" duration="250"/>
  </animation>
 </tile>
 <tile id="7" type="tree"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="8" type="rock"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>

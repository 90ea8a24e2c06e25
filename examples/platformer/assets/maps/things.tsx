<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="things" tilewidth="16" tileheight="16" tilecount="32" columns="8">
 <image source="../images/things.png" width="128" height="64"/>
 <tile id="0" type="gem"/>
 <tile id="8" type="beetle"/>
 <tile id="10" type="hedgehog"/>
 <tile id="14" type="heart"/>
 <tile id="20" type="mushroom"/>
 <tile id="21" type="lantern"/>
 <tile id="24" type="thorns"/>
 <tile id="25" type="sign"/>
</tileset>

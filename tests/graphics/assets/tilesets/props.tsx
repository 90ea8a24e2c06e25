<?xml version="1.0" encoding="UTF-8"?>
<tileset name="props" tilewidth="8" tileheight="16" tilecount="2" columns="0">
 <tile id="0"><image source="../images/quarters.png" width="8" height="8"/></tile>
 <tile id="5"><image source="post.png" width="8" height="16"/></tile>
</tileset>

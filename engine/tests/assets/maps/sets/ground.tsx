<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="2" tileheight="2" tilecount="4" columns="2">
 <properties><property name="biome" value="marsh"/></properties>
 <image source="../tiles.png" width="4" height="4"/>
 <tile id="1" type="wall">
  <objectgroup><object id="1" x="0" y="1" width="2" height="1"><ellipse/></object></objectgroup>
 </tile>
 <tile id="3"><animation><frame tileid="0" duration="100"/><frame tileid="3" duration="200"/></animation></tile>
</tileset>

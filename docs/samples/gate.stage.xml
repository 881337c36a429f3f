<stage width="640" height="360">
  <entity ID="rider" x="90" y="200"/>
  <entity ID="guard" x="400" y="200"/>
  <UI_element ID="speech" x="360" y="120" active="false"/>
</stage>

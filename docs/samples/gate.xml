<cutscene>
  <step type="move_to" x="240" y="200">
    <entity ID="rider"/>
    <step type="activate"><UI_element ID="speech"/></step>
    <step type="text" text="Who goes there?" duration="500">
      <UI_element ID="speech"/>
    </step>
  </step>
  <step type="zoom" to="1.3" duration="2000" ease="in_out"><camera/></step>
</cutscene>

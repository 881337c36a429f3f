<!--
  The scene that opens each race. The camera is at "eye" and looks at "focus": x is metres to the
  right of the player's car, and y metres ahead of it. The y of "crane" is the eye's height.
  It ends where the chase camera begins.
-->
<cutscene>
  <step type="fade" from="0.5" to="1" duration="400"><camera/></step>
  <step type="zoom" from="1.25" to="1.12" duration="3600" ease="in_out"><camera/></step>

  <step type="activate_at" x="-8" y="62">
    <entity ID="eye"/>
    <step type="move_to" x="-5.5" y="5" duration="2300" ease="in_out">
      <entity ID="eye"/>
      <step type="move_to" x="0" y="-7.6" duration="1300" ease="in_out"><entity ID="eye"/></step>
    </step>
  </step>
  <step type="activate_at" y="5.5">
    <entity ID="crane"/>
    <step type="move_to" y="1.6" duration="2300" ease="in_out">
      <entity ID="crane"/>
      <step type="move_to" y="2.55" duration="1300" ease="in_out"><entity ID="crane"/></step>
    </step>
  </step>
  <step type="activate_at" x="1" y="-1">
    <entity ID="focus"/>
    <step type="wait" duration="2800">
      <step type="move_to" x="0" y="7" duration="800" ease="in_out"><entity ID="focus"/></step>
    </step>
  </step>

  <!-- The title's x is how far it has yet to slide in, in 720ths of the picture's height. -->
  <step type="activate_at" x="-700">
    <UI_element ID="title"/>
    <step type="wait" duration="300">
      <step type="activate"><fx ID="whoosh"/></step>
      <step type="move_to" x="0" duration="500" ease="out">
        <UI_element ID="title"/>
        <step type="wait" duration="1900">
          <step type="move_to" x="-700" duration="400" ease="in"><UI_element ID="title"/></step>
        </step>
      </step>
    </step>
  </step>
</cutscene>

<!-- "The Keeper". Each act is one top-level step, which waits for its turn. -->
<cutscene>
  <!-- The sea, all the way through -->
  <step type="activate"><fx ID="surf"/></step>
  <step type="move" x="-500" duration="39000"><entity ID="waves_far"/></step>
  <step type="move" x="900" duration="39000"><entity ID="waves_middle"/></step>
  <step type="move" x="-800" duration="39000"><entity ID="waves_near"/></step>
  <step type="turn" to="8" duration="30000" ease="in_out" swing="12"><entity ID="boat"/>
    <step type="turn" to="-2" duration="1500" ease="in_out"><entity ID="boat"/>
      <step type="turn" to="2" duration="7500" ease="in_out" swing="2"><entity ID="boat"/></step>
    </step>
  </step>

  <step type="marker" name="dusk">
    <step type="activate"><music ID="evening"/></step>
    <step type="fade" from="0" to="0.7" duration="50"><music ID="evening"/></step>
    <step type="fade" to="1" duration="1500" ease="out"><camera/></step>
    <step type="zoom" to="1.1" duration="5500" ease="in_out"><camera/></step>
    <step type="move" x="420" y="-70" duration="7000"><entity ID="gulls"/>
      <step type="deactivate"><entity ID="gulls"/></step>
    </step>
    <step type="move" y="150" duration="7500" ease="in"><entity ID="sun"/></step>
    <step type="wait" duration="1000">
      <step type="fade" to="1" duration="1200"><UI_element ID="title"/>
        <step type="wait" duration="2000">
          <step type="fade" to="0" duration="1000"><UI_element ID="title"/></step>
        </step>
      </step>
    </step>
  </step>

  <step type="wait" duration="5500">
    <step type="marker" name="storm"/>
    <step type="activate"><entity ID="night"/></step>
    <step type="fade" from="0" to="1" duration="3000"><entity ID="night"/>
      <step type="deactivate"><entity ID="dusk"/></step>
    </step>
    <step type="fade" to="0" duration="2500"><entity ID="sun"/></step>
    <step type="fade" to="0" duration="2000"><entity ID="glitter"/></step>
    <step type="fade" to="0.42" duration="3500"><entity ID="gloom"/></step>
    <step type="move_to" x="-600" y="-130" duration="6000" ease="out"><entity ID="clouds"/>
      <step type="move" x="200" duration="16000"><entity ID="clouds"/></step>
    </step>
    <step type="move_to" x="-260" y="430" duration="4000" ease="in_out"><camera/></step>
    <step type="zoom" to="1.35" duration="8000" ease="in_out"><camera/></step>
    <step type="move_to" x="-290" y="420" duration="9500"><entity ID="boat"/></step>
    <step type="turn" to="1.2" duration="21000" ease="in_out" swing="7"><entity ID="waves_middle"/>
      <step type="turn" to="0" duration="3000" ease="in_out"><entity ID="waves_middle"/></step>
    </step>
    <step type="turn" to="1.6" duration="21000" ease="in_out" swing="9"><entity ID="waves_near"/>
      <step type="turn" to="0" duration="3000" ease="in_out"><entity ID="waves_near"/></step>
    </step>
    <step type="fade" to="0" duration="3000"><music ID="evening"/>
      <step type="activate"><music ID="storm"/></step>
      <step type="fade" from="0" to="0.7" duration="1500"><music ID="storm"/></step>
    </step>
    <step type="wait" duration="2000">
      <step type="activate"><entity ID="rain"/></step>
      <step type="fade" from="0" to="1" duration="2000"><entity ID="rain"/></step>
      <step type="move" x="-180" y="720" duration="22400" repeat="31"><entity ID="rain"/></step>
      <step type="activate"><fx ID="rain"/></step>
      <step type="fade" from="0" to="0.2" duration="2500"><fx ID="rain"/></step>
    </step>
    <step type="wait" duration="2800">
      <step type="fade" to="1" duration="400"><UI_element ID="caption"/></step>
      <step type="text" text="One boat was still out when the storm came in." duration="1500">
        <UI_element ID="caption"/>
      </step>
    </step>
  </step>

  <step type="wait" duration="11800">
    <step type="marker" name="rocks"/>
    <step type="activate"><fx ID="thunder"/></step>
    <step type="activate"><entity ID="bolt"/></step>
    <step type="fade" to="0" duration="900" ease="in"><entity ID="bolt"/></step>
    <step type="activate"><entity ID="flash"/></step>
    <step type="fade" from="0.7" to="0" duration="700" ease="out"><entity ID="flash"/></step>
    <step type="fade" from="0" to="0.42" duration="700" ease="in"><entity ID="gloom"/></step>
    <step type="move" x="7" y="5" duration="450" swing="4"><camera/></step>
    <step type="wait" duration="700">
      <step type="activate"><fx ID="bell"/></step>
      <step type="text" text="Rocks ahead, and no light to steer by." duration="1200">
        <UI_element ID="caption"/>
        <step type="wait" duration="1400">
          <step type="fade" to="0" duration="400"><UI_element ID="caption"/></step>
        </step>
      </step>
    </step>
  </step>

  <step type="wait" duration="15200">
    <step type="marker" name="climb"/>
    <step type="zoom" to="2.1" duration="1600" ease="in_out"><camera/></step>
    <step type="move_to" x="1110" y="282" duration="1400" ease="in_out"><camera/>
      <step type="activate"><entity ID="keeper"/></step>
      <step type="turn" from="-12" to="4" duration="1300" swing="5"><entity ID="keeper"/></step>
      <step type="move_to" x="1017" y="368"><entity ID="keeper"/>
        <step type="deactivate"><entity ID="keeper"/></step>
        <step type="move_to" x="1040" y="215" duration="2700" ease="in_out"><camera/></step>
        <step type="fade" to="0.15" duration="2700"><music ID="storm"/></step>
        <step type="wait" duration="300">
          <step type="activate"><fx ID="stairs"/></step>
          <step type="activate"><entity ID="window_1"/></step>
          <step type="wait" duration="600">
            <step type="activate"><entity ID="window_2"/></step>
            <step type="wait" duration="600">
              <step type="activate"><entity ID="window_3"/></step>
              <step type="wait" duration="600">
                <step type="activate"><entity ID="window_4"/></step>
              </step>
            </step>
          </step>
        </step>
      </step>
    </step>
  </step>

  <step type="wait" duration="20900">
    <step type="marker" name="light"/>
    <step type="activate"><fx ID="lamp"/></step>
    <step type="activate"><music ID="home"/></step>
    <step type="fade" from="0" to="0.9" duration="50"><music ID="home"/></step>
    <step type="activate"><entity ID="lamp"/></step>
    <step type="zoom" from="0.1" to="1" duration="600" ease="overshoot"><entity ID="lamp"/></step>
    <step type="activate"><entity ID="beam"/></step>
    <step type="fade" from="0" to="1" duration="700"><entity ID="beam"/></step>
    <step type="fade" to="0.28" duration="700"><entity ID="gloom"/></step>
    <step type="turn" to="-15.5" duration="3200" ease="in_out"><entity ID="beam"/>
      <step type="activate"><fx ID="horn"/></step>
      <step type="turn" to="-38" duration="7500" ease="in"><entity ID="beam"/></step>
      <step type="move_to" x="530" y="420" duration="8500" ease="in_out"><entity ID="boat"/></step>
    </step>
    <step type="wait" duration="900">
      <step type="zoom" to="0.86" duration="2500" ease="in_out"><camera/></step>
      <step type="move_to" x="430" y="370" duration="2500" ease="in_out"><camera/>
        <step type="wait" duration="1500">
          <step type="move_to" x="800" y="370" duration="8000" ease="in_out"><camera/></step>
          <step type="zoom" to="1.15" duration="12000" ease="in_out"><camera/></step>
        </step>
      </step>
    </step>
  </step>

  <step type="wait" duration="27500">
    <step type="marker" name="dawn"/>
    <step type="fade" to="0" duration="2400"><entity ID="rain"/></step>
    <step type="fade" to="0" duration="3000"><fx ID="rain"/></step>
    <step type="move" y="-420" duration="5000" ease="in"><entity ID="clouds"/></step>
    <step type="fade" to="0" duration="4500"><entity ID="gloom"/></step>
    <step type="activate"><entity ID="dawn"/></step>
    <step type="fade" from="0" to="1" duration="5000" ease="in_out"><entity ID="dawn"/>
      <step type="deactivate"><entity ID="night"/></step>
      <step type="fade" to="1" duration="400"><UI_element ID="caption"/></step>
      <step type="text" text="By morning, every boat was home." duration="1200">
        <UI_element ID="caption"/>
      </step>
    </step>
    <step type="wait" duration="2500">
      <step type="fade" to="0" duration="2000"><entity ID="beam"/></step>
      <step type="fade" to="0" duration="3500"><entity ID="lamp"/></step>
      <step type="fade" to="1" duration="2500"><entity ID="sun"/></step>
      <step type="fade" to="1" duration="4000" ease="in"><entity ID="glitter"/></step>
      <step type="move" y="-170" duration="9000" ease="out"><entity ID="sun"/></step>
      <step type="activate_at" x="-150" y="260"><entity ID="gulls"/></step>
      <step type="move" x="850" y="-150" duration="9000"><entity ID="gulls"/></step>
    </step>
  </step>

  <step type="wait" duration="36000">
    <step type="marker" name="end"/>
    <step type="fade" to="0" duration="1000"><UI_element ID="caption"/></step>
    <step type="fade" to="0" duration="4000"><music ID="home"/></step>
    <step type="fade" to="0" duration="4000"><fx ID="surf"/></step>
    <step type="fade" to="0" duration="1500" ease="in_out"><camera/>
      <step type="fade" to="1" duration="500"><UI_element ID="credit"/>
        <step type="wait" duration="1500">
          <step type="fade" to="0" duration="600"><UI_element ID="credit"/></step>
        </step>
      </step>
    </step>
  </step>
</cutscene>

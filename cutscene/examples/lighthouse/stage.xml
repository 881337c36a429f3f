<!-- The cast of "The Keeper", from the back to the front. The pictures and sounds are made by the
     program beside this file. -->
<stage width="1280" height="720">
  <camera x="900" y="330" zoom="1.25" opacity="0"/>

  <entity ID="dusk" image="dusk.png" parallax="0"/>
  <entity ID="night" image="night.png" parallax="0" active="false"/>
  <entity ID="dawn" image="dawn.png" parallax="0" active="false"/>
  <entity ID="sun" image="sun.png" width="500" x="150" y="110" parallax="0.3"/>
  <entity ID="gulls" image="gulls.png" width="170" x="380" y="235" parallax="0.6"/>
  <entity ID="flash" image="flash.png" width="1280" parallax="0" active="false"/>
  <entity ID="bolt" image="bolt.png" width="240" x="400" y="110" parallax="0.3" active="false"/>
  <entity ID="clouds" image="clouds.png" x="-2900" y="-130" parallax="0.3"/>
  <entity ID="sea" image="sea.png" x="-600" y="390" parallax="0.3"/>
  <entity ID="glitter" image="glitter.png" width="1800" x="-500" y="430" parallax="0.3"/>
  <entity ID="waves_far" image="waves_far.png" width="4000" x="-1200" y="470" parallax="0.7"/>
  <entity ID="headland" image="headland.png" width="1200" x="700" y="300"/>
  <entity ID="tower" image="tower.png" width="100" x="990" y="122"/>
  <entity ID="boat" image="boat.png" width="180" x="-760" y="420" turn="-7"/>
  <entity ID="waves_middle" image="waves_middle.png" width="4000" x="-2000" y="530"/>
  <entity ID="rocks" image="rocks.png" width="280" x="-80" y="490"/>
  <entity ID="waves_near" image="waves_near.png" width="4000" x="-1300" y="600" parallax="1.15"/>
  <entity ID="gloom" image="gloom.png" width="1280" parallax="0" opacity="0"/>

  <!-- What shines is in front of the gloom. -->
  <entity ID="keeper" image="keeper.png" width="40" x="1208" y="368" active="false"/>
  <entity ID="window_1" image="window.png" width="60" x="1010" y="309" active="false"/>
  <entity ID="window_2" image="window.png" width="60" x="1010" y="267" active="false"/>
  <entity ID="window_3" image="window.png" width="60" x="1010" y="225" active="false"/>
  <entity ID="window_4" image="window.png" width="60" x="1010" y="183" active="false"/>
  <entity ID="beam" image="beam.png" width="3200" x="-560" y="-3" turn="14" active="false"/>
  <entity ID="lamp" image="glow.png" width="260" x="910" y="37" active="false"/>
  <entity ID="rain" image="rain.png" y="-720" parallax="0" active="false"/>

  <UI_element ID="title" text="T H E   K E E P E R" x="40" y="70" width="720" font_size="56"
              align="center" color="#fff2dc" box="none" opacity="0"/>
  <UI_element ID="caption" text="" x="240" y="630" width="800" font_size="26" align="center"
              color="#fff2dc" box="#060a1ca0" opacity="0"/>
  <UI_element ID="credit" text="Two XML files,\nacted out by Retake." x="340" y="300" width="600"
              font_size="34" align="center" color="#fff2dc" box="none" opacity="0"/>

  <music ID="evening" file="evening.wav" volume="0.7"/>
  <music ID="storm" file="storm.wav" volume="0.7"/>
  <music ID="home" file="home.wav" volume="0.9"/>
  <fx ID="surf" file="surf.wav" volume="0.3"/>
  <fx ID="rain" file="rain.wav"/>
  <fx ID="thunder" file="thunder.wav"/>
  <fx ID="bell" file="bell.wav" volume="0.45"/>
  <fx ID="stairs" file="stairs.wav" volume="0.7"/>
  <fx ID="lamp" file="lamp.wav" volume="0.8"/>
  <fx ID="horn" file="horn.wav" volume="0.6"/>
</stage>

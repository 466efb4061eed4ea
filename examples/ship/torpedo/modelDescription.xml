<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="Torpedo" instantiationToken="torpedo-1"
                     description="A body's way in the frame of its start">
  <ModelExchange modelIdentifier="torpedo" canGetAndSetFMUState="true" canSerializeFMUState="true"/>
  <UnitDefinitions>
    <Unit name="s"><BaseUnit s="1"/></Unit>
    <Unit name="m"><BaseUnit m="1"/></Unit>
    <Unit name="rad"><BaseUnit rad="1"/></Unit>
    <Unit name="m/s"><BaseUnit m="1" s="-1"/></Unit>
    <Unit name="rad/s"><BaseUnit rad="1" s="-1"/></Unit>
  </UnitDefinitions>
  <DefaultExperiment stepSize="1"/>
  <ModelVariables>
    <Float64 name="ahead" valueReference="0" causality="output" unit="m" initial="exact" start="0"/>
    <Float64 name="left" valueReference="1" causality="output" unit="m" initial="exact" start="0"/>
    <Float64 name="turned" valueReference="2" causality="output" unit="rad" initial="exact" start="0"/>
    <Float64 name="ahead_rate" valueReference="3" unit="m/s" derivative="0"/>
    <Float64 name="left_rate" valueReference="4" unit="m/s" derivative="1"/>
    <Float64 name="turned_rate" valueReference="5" unit="rad/s" derivative="2"/>
    <Float64 name="speed" valueReference="6" causality="input" unit="m/s" start="0"/>
    <Float64 name="turn_rate" valueReference="7" causality="input" unit="rad/s" start="0"/>
    <Float64 name="time" valueReference="8" causality="independent" unit="s"/>
  </ModelVariables>
  <ModelStructure>
    <Output valueReference="0" dependencies=""/>
    <Output valueReference="1" dependencies=""/>
    <Output valueReference="2" dependencies=""/>
    <ContinuousStateDerivative valueReference="3"/>
    <ContinuousStateDerivative valueReference="4"/>
    <ContinuousStateDerivative valueReference="5"/>
    <InitialUnknown valueReference="3"/>
    <InitialUnknown valueReference="4"/>
    <InitialUnknown valueReference="5"/>
  </ModelStructure>
</fmiModelDescription>

<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="Sample" instantiationToken="sample">
  <ModelExchange modelIdentifier="sample" canGetAndSetFMUState="true" canSerializeFMUState="true"
                 needsCompletedIntegratorStep="true"/>
  <CoSimulation modelIdentifier="sample" canGetAndSetFMUState="true" canSerializeFMUState="true"
                canHandleVariableCommunicationStepSize="true" hasEventMode="true" mightReturnEarlyFromDoStep="true"/>
  <UnitDefinitions>
    <Unit name="m"><BaseUnit m="1"/></Unit>
    <Unit name="mps"><BaseUnit m="1" s="-1"/></Unit>
  </UnitDefinitions>
  <TypeDefinitions>
    <Float64Type name="Height" unit="m"/>
    <EnumerationType name="Trouble">
      <Item name="error" value="1"/><Item name="crash" value="2"/>
      <Item name="endless" value="3"/><Item name="terminate" value="4"/><Item name="dull" value="5"/>
    </EnumerationType>
  </TypeDefinitions>
  <ModelVariables>
    <Float64 name="h" valueReference="0" causality="output" initial="exact" declaredType="Height" start="1" description="Height"/>
    <Float64 name="v" valueReference="1" causality="output" initial="exact" unit="mps" start="0"/>
    <Float64 name="der(v)" valueReference="2" unit="m/s2" derivative="1"/>
    <Float64 name="world.g" valueReference="3" causality="parameter" unit="m/s2" start="9.81" min="0"/>
    <Float64 name="lift" valueReference="4" causality="input" unit="m/s2" start="0"/>
    <Float64 name="trouble_from" valueReference="5" causality="parameter" unit="s" start="1e9"/>
    <Enumeration name="trouble" valueReference="6" causality="parameter" declaredType="Trouble" start="1"/>
    <Int32 name="counter" valueReference="7" causality="output"/>
    <String name="greeting" valueReference="8"/>
    <UInt64 name="rows" valueReference="9" causality="structuralParameter" start="1" max="4"/>
    <Float64 name="matrix_in" valueReference="30" causality="input" start="0"><Dimension valueReference="9"/><Dimension start="2"/></Float64>
    <Float64 name="matrix" valueReference="130"><Dimension valueReference="9"/><Dimension start="2"/></Float64>
    <Boolean name="Boolean_in" valueReference="10" causality="input" variability="discrete"/>
    <Boolean name="Boolean" valueReference="110" variability="discrete"/>
    <Float32 name="Float32_in" valueReference="11" causality="input" variability="discrete"/>
    <Float32 name="Float32" valueReference="111" variability="discrete"/>
    <Int8 name="Int8_in" valueReference="12" causality="input" variability="discrete"/>
    <Int8 name="Int8" valueReference="112" variability="discrete"/>
    <UInt8 name="UInt8_in" valueReference="13" causality="input" variability="discrete"/>
    <UInt8 name="UInt8" valueReference="113" variability="discrete"/>
    <Int16 name="Int16_in" valueReference="14" causality="input" variability="discrete"/>
    <Int16 name="Int16" valueReference="114" variability="discrete"/>
    <UInt16 name="UInt16_in" valueReference="15" causality="input" variability="discrete"/>
    <UInt16 name="UInt16" valueReference="115" variability="discrete"/>
    <Int32 name="Int32_in" valueReference="16" causality="input" variability="discrete"/>
    <Int32 name="Int32" valueReference="116" variability="discrete"/>
    <UInt32 name="UInt32_in" valueReference="17" causality="input" variability="discrete"/>
    <UInt32 name="UInt32" valueReference="117" variability="discrete"/>
    <Int64 name="Int64_in" valueReference="18" causality="input" variability="discrete"/>
    <Int64 name="Int64" valueReference="118" variability="discrete"/>
    <UInt64 name="UInt64_in" valueReference="19" causality="input" variability="discrete"/>
    <UInt64 name="UInt64" valueReference="119" variability="discrete"/>
    <String name="String_in" valueReference="20" causality="input" variability="discrete"/>
    <String name="String" valueReference="120" variability="discrete"/>
    <Binary name="Binary_in" valueReference="21" causality="input" variability="discrete"/>
    <Binary name="Binary" valueReference="121" variability="discrete"/>
  </ModelVariables>
</fmiModelDescription>

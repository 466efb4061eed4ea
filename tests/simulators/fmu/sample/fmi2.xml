<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="Sample" guid="sample" numberOfEventIndicators="1">
  <ModelExchange modelIdentifier="sample" canGetAndSetFMUstate="true" canSerializeFMUstate="true"/>
  <CoSimulation modelIdentifier="sample" canGetAndSetFMUstate="true" canSerializeFMUstate="true"
                canHandleVariableCommunicationStepSize="true"/>
  <TypeDefinitions>
    <SimpleType name="Height"><Real unit="m"/></SimpleType>
    <SimpleType name="Trouble">
      <Enumeration>
        <Item name="error" value="1"/><Item name="crash" value="2"/>
        <Item name="endless" value="3"/><Item name="terminate" value="4"/><Item name="dull" value="5"/>
      </Enumeration>
    </SimpleType>
  </TypeDefinitions>
  <ModelVariables>
    <ScalarVariable name="h" valueReference="0" causality="output" initial="exact"><Real declaredType="Height" start="1"/></ScalarVariable>
    <ScalarVariable name="v" valueReference="1" causality="output" initial="exact"><Real unit="m/s" start="0"/></ScalarVariable>
    <ScalarVariable name="der(h)" valueReference="1"><Real unit="m/s" derivative="1"/></ScalarVariable>
    <ScalarVariable name="der(v)" valueReference="2"><Real unit="m/s2" derivative="2"/></ScalarVariable>
    <ScalarVariable name="world.g" valueReference="3" causality="parameter" variability="fixed"><Real unit="m/s2" start="9.81" min="0"/></ScalarVariable>
    <ScalarVariable name="lift" valueReference="4" causality="input"><Real unit="m/s2" start="0"/></ScalarVariable>
    <ScalarVariable name="trouble_from" valueReference="5" causality="parameter" variability="fixed"><Real unit="s" start="1e9"/></ScalarVariable>
    <ScalarVariable name="trouble" valueReference="6" causality="parameter" variability="fixed"><Enumeration declaredType="Trouble" start="1"/></ScalarVariable>
    <ScalarVariable name="counter" valueReference="7" causality="output" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="greeting" valueReference="8" variability="discrete"><String/></ScalarVariable>
    <ScalarVariable name="Boolean_in" valueReference="10" causality="input" variability="discrete"><Boolean start="false"/></ScalarVariable>
    <ScalarVariable name="Boolean" valueReference="10" variability="discrete"><Boolean/></ScalarVariable>
  </ModelVariables>
  <ModelStructure>
    <Outputs><Unknown index="1"/><Unknown index="2"/><Unknown index="9"/></Outputs>
    <Derivatives><Unknown index="3"/><Unknown index="4"/></Derivatives>
  </ModelStructure>
</fmiModelDescription>

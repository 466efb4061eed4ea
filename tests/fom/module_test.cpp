#include <algorithm>

#include "modules.hpp"
#include "simweft/fom/codec.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

std::string ship_module(const std::string& data_type) {
  return module_of(
      "<objects><objectClass><name>HLAobjectRoot</name><objectClass><name>Ship</name>\n"
      "<attribute><name>State</name><dataType>" +
      data_type +
      "</dataType><order>Receive</order></attribute>"
      "</objectClass></objectClass></objects>");
}

std::string state_module(const std::string& representation) {
  return module_of("<dataTypes><enumeratedDataTypes><enumeratedData><name>State</name><representation>" +
                   representation +
                   "</representation><enumerator><name>Afloat</name><value>1</value></enumerator>"
                   "<enumerator><name>Sunk</name><value>2</value><value>3</value></enumerator>"
                   "</enumeratedData></enumeratedDataTypes></dataTypes>");
}

void expect_ship(const fom::Fom& model) {
  const fom::Class& ship = model.find("Ship");
  EXPECT_EQ(ship.name, "HLAobjectRoot.Ship");
  ASSERT_EQ(ship.attributes.size(), 1);
  EXPECT_EQ(ship.attributes[0].order, fom::Order::receive);
  EXPECT_EQ(fom::Codec(model, ship, ship.attributes[0]).decode("\3"), Value::enumeration("Sunk", 1));
}

TEST(Modules, MergeInAnyOrderAndAreListedInTheOrderOfTheirNeeds) {
  for (const bool types_first : {true, false}) {
    std::vector texts{state_module("HLAoctet"), ship_module("State")};
    if (!types_first) std::ranges::reverse(texts);
    const fom::Fom model = read_texts(texts);
    expect_ship(model);
    EXPECT_TRUE(model.modules.front().ends_with(types_first ? "0.xml" : "1.xml"));
  }
}

TEST(Modules, The2000EditionGivesTheSameModel) {
  expect_ship(read_texts({R"(<?xml version="1.0"?><!DOCTYPE objectModel SYSTEM "HLA.dtd">
    <objectModel DTDversion="1516.2" name="Fleet"><objects><objectClass name="HLAobjectRoot" sharing="Neither">
      <objectClass name="Ship" sharing="Publish"><attribute name="State" dataType="State" order="Receive"/></objectClass>
    </objectClass></objects><dataTypes><enumeratedDataTypes><enumeratedData name="State" representation="HLAoctet">
      <enumerator name="Afloat" values="1"/><enumerator name="Sunk" values="2, 3"/>
    </enumeratedData></enumeratedDataTypes></dataTypes></objectModel>)"}));
}

TEST(Modules, AreReadAsEditorsSaveThem) {
  std::string wide = "\xff\xfe";
  for (const char c : ship_module("\r\n  State\r\n")) wide += {c, '\0'};
  expect_ship(read_texts({wide, "\xef\xbb\xbf" + state_module("HLAoctet")}));
}

TEST(Modules, FaultsAreLocated) {
  const std::string whole = ship_module("HLAoctet");
  for (std::size_t size = 0; size + 1 < whole.size(); ++size)
    EXPECT_ERROR(read_texts({whole.substr(0, size)}), "0.xml:", "not well-formed");
  EXPECT_ERROR(read_texts({whole.substr(0, 150)}), "0.xml:3:9", "cut short");
  EXPECT_ERROR(read_texts({"(FED (Federation Old))"}), "HLA 1.3");
  EXPECT_ERROR(read_texts({"<html/>"}), "0.xml:1:1", "no FOM");
  EXPECT_ERROR(read_texts({ship_module("State")}), "0.xml:3:1", "no module declares the data type `State`");
  EXPECT_ERROR(read_texts({state_module("HLAoctet"), state_module("HLAinteger16BE")}), "1.xml:2", "0.xml:2",
               "`State`");
  EXPECT_ERROR(read_texts({whole, ship_module("HLAboolean")}), "`Ship.State`", "`HLAboolean` here");
  EXPECT_ERROR(read_texts({whole}).find("Shop"), "did you mean `Ship`");
}

TEST(Modules, AllPublishedOnesMerge) {
  const std::vector<std::string> paths = published_modules();
  if (paths.empty()) GTEST_SKIP() << "the shared FOMs are absent";
  const fom::Fom model = fom::read_modules(paths);
  const auto attributes = model.attributes_of(model.find("NETN_Aggregate"));
  for (const char* name : {"Spatial", "AggregateState", "SubunitList"})
    EXPECT_EQ(std::ranges::count(attributes, name, &fom::Attribute::name), 1) << name;
  const auto place = [&](const char* file) {
    return std::ranges::find_if(model.modules, [&](const std::string& path) { return path.ends_with(file); });
  };
  EXPECT_LT(place("RPR-Base_v2.0.xml"), place("NETN-BASE.xml"));
  EXPECT_LT(place("NETN-BASE.xml"), place("NETN-MRM.xml"));
  EXPECT_EQ(place("HLAstandardMIM.xml"), model.modules.end());
  for (const auto& [name, declared] : model.classes) EXPECT_NO_THROW(fom::codecs_of(model, declared)) << name;
}

}  // namespace
}  // namespace simweft::test

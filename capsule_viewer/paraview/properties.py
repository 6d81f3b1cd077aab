"""Properties as ParaView's XML, with the methods that the XML names.

ParaView's own decorators take one method for each property, ignore inherited ones, and order the
panel differently in each version.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from capsule_viewer.paraview.predicting import UNSET

SLIDERS = 8
KINDS = {bool: "Int", int: "Int", float: "Double", str: "String"}


@dataclass
class Property:
    """The property's element comes last, after those of the information that it needs."""

    elements: list[Element]
    methods: dict[str, Callable[..., Any]] = field(default_factory=dict)

    def add(self, tag: str, **attributes: str) -> Element:
        return SubElement(self.elements[-1], tag, attributes)

    def advanced(self) -> "Property":
        self.elements[-1].set("panel_visibility", "advanced")
        return self

    def shown_if(self, name: str, *values: str, inverse: bool = False) -> "Property":
        test = {"values": " ".join(values)} if len(values) > 1 else {"value": values[0]}
        test |= {"type": "GenericDecorator", "mode": "visibility", "property": name, "inverse": str(+inverse)}
        SubElement(self._hints(), "PropertyWidgetDecorator", test)
        return self

    def hinted(self, tag: str, **attributes: str) -> "Property":
        SubElement(self._hints(), tag, attributes)
        return self

    def starting_at(self, getter: str) -> "Property":
        """Its first value comes from the data, through this method."""
        element = self.elements[-1]
        self.elements.insert(0, _information(element.tag, name := f"{element.get('name')}Info", getter))
        element.set("information_property", name)
        return self

    def within(self, domain: str, getter: str) -> "Property":
        """Its range or its choices come from the data, through this method."""
        element = self.elements[-1]
        self.elements.insert(0, _information(element.tag, name := f"{element.get('name')}Domain", getter))
        required = SubElement(self.add(domain, name="domain"), "RequiredProperties")
        SubElement(required, "Property", name=name, function="RangeInfo")
        return self

    def _hints(self) -> Element:
        hints = self.elements[-1].find("Hints")
        return self.add("Hints") if hints is None else hints


def value(name: str, default: Any, tooltip: str) -> Property:
    """A tick box, a number, a text or a tuple of numbers, by the type of the `default`."""
    items = default if isinstance(default, tuple) else (default,)
    made = _documented(f"{KINDS[type(items[0])]}VectorProperty", name, tooltip, command=f"Set{name}")
    defaults = " ".join(str(+each if isinstance(each, bool) else each) for each in items)
    made.elements[0].attrib.update(number_of_elements=str(len(items)), default_values=defaults)
    made.methods[f"Set{name}"] = lambda self, *given: self.set(name, given if len(given) > 1 else given[0])
    if isinstance(default, bool):
        made.add("BooleanDomain", name="bool")
    return made


def choice(name: str, default: str, choices: Iterable[str], tooltip: str) -> Property:
    made = value(name, default, tooltip)
    domain = made.add("StringListDomain", name="list")
    domain.extend(Element("String", value=each) for each in choices)
    return made


def path(name: str, tooltip: str) -> Property:
    made = value(name, "", tooltip)
    made.add("FileListDomain", name="files")
    return made


def command(name: str, tooltip: str) -> Property:
    return _documented("Property", name, tooltip, command=name, panel_visibility="never")


def surface_input(name: str, port: int, tooltip: str) -> Property:
    made = _documented("InputProperty", name, tooltip, command="SetInputConnection", port_index=str(port))
    made.add("ProxyGroupDomain", name="groups").extend(
        Element("Group", name=n) for n in ("sources", "filters")
    )
    made.add("DataTypeDomain", name="input_type").append(Element("DataType", value="vtkPointSet"))
    return made


def selection(name: str, tooltip: str) -> Property:
    """Tick boxes for the vtkDataArraySelection that Get<name> returns."""
    shared = {
        "command": f"Get{name}",
        "number_of_elements_per_command": "2",
        "si_class": "vtkSIDataArraySelectionProperty",
    }
    made = _documented(
        "StringVectorProperty", name, tooltip, **shared, element_types="2 0", repeat_command="1"
    )
    made.elements[0].set("information_property", f"{name}Info")
    required = SubElement(made.add("ArraySelectionDomain", name="array_list"), "RequiredProperties")
    SubElement(required, "Property", name=f"{name}Info", function="ArrayList")
    made.elements.insert(0, Element("StringVectorProperty", shared, name=f"{name}Info", information_only="1"))
    return made


def time_steps() -> Property:
    element = Element("DoubleVectorProperty", name="TimestepValues", information_only="1", repeatable="1")
    SubElement(element, "TimeStepsInformationHelper")
    return Property([element])


def parameters(tooltip: str) -> list[Property]:
    """The list for scripts, and for the panel a title and a slider for each parameter."""
    listed = _documented("DoubleVectorProperty", "Parameters", tooltip, panel_visibility="never")
    listed.elements[0].attrib.update(
        command="AddParameter", clean_command="ClearParameters", repeat_command="1", animateable="0"
    )
    listed.add("DoubleRangeDomain", name="range")
    return [*(each for index in range(SLIDERS) for each in _slider(index)), listed]


def _slider(index: int) -> tuple[Property, Property]:
    name, title = f"Parameter{index + 1}", f"Name{index + 1}"
    label = _documented("StringVectorProperty", title, "The parameter's name, and the range of the runs.")
    label.elements[0].attrib.update(
        _information("", title, f"Get{title}").attrib, panel_visibility="default", number_of_elements="1"
    )
    slider = value(name, UNSET, "The parameter named above. Outside its range the model extrapolates.")
    label.elements[0].set("label", f"Name {index + 1}")
    slider.elements[0].attrib.update(label=f"Parameter {index + 1}", animateable="1")
    slider.starting_at(f"Get{name}").within("DoubleRangeDomain", f"Get{name}Range")
    slider.hinted("NoDefault")  # or the middle of the range would replace what a script has listed
    slider.methods = {
        f"Set{name}": lambda self, number: self.slide(index, number),
        f"Get{title}": lambda self: self.slider(index)[0],
        f"Get{name}": lambda self: self.slider(index)[1],
        f"Get{name}Range": lambda self: self.slider(index)[2],
    }
    return label.shown_if(title, "", inverse=True), slider.shown_if(title, "", inverse=True)


def attached(algorithm: type, properties: Sequence[Property], ports: Sequence[str]) -> str:
    """Give the class its properties' methods, and return the XML of the proxy's content."""
    for each in properties:
        for name, method in each.methods.items():
            setattr(algorithm, name, method)
    summary = Element("Documentation", short_help=str(algorithm.__doc__))
    summary.text = algorithm.__doc__
    outputs = [Element("OutputPort", name=name, index=str(index)) for index, name in enumerate(ports)]
    elements = [summary, *(element for each in properties for element in each.elements), *outputs]
    return "\n".join(tostring(element, "unicode") for element in elements)


def _documented(tag: str, name: str, tooltip: str, **attributes: str) -> Property:
    element = Element(tag, attributes, name=name)
    if tag == "StringVectorProperty":  # or the Time Manager would offer to animate it
        element.set("animateable", "0")
    SubElement(element, "Documentation").text = tooltip
    return Property([element])


def _information(tag: str, name: str, getter: str) -> Element:
    return Element(tag, name=name, command=getter, information_only="1")

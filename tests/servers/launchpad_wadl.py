"""launchpadlib's own description of API 1.0, with what the `devel` API adds to bugs, messages and repositories."""

import re
from copy import deepcopy
from functools import cache
from importlib.resources import files

from lxml import etree

BASE = b"https://api.launchpad.test/1.0/"
_WADL = "http://research.sun.com/wadl/2006/10"
_SERVED = re.compile("(service-root|projects?|bug|bug_task|message)(-|$)")


def _operation(name, *arguments, of="message"):
    params = "".join(f'<param style="query" name="{each}" required="true"/>' for each in arguments)
    return f"""
        <method id="{of}-{name}" name="POST"><request>
          <representation mediaType="application/x-www-form-urlencoded">
            <param style="query" name="ws.op" required="true" fixed="{name}"/>{params}
          </representation>
        </request></method>"""


def _field(name):
    return f'<param style="plain" name="{name}" path="$[\'{name}\']" required="true"/>'


_DEFAULT_REPOSITORY = """
    <method id="git_repositories-getDefaultRepository" name="GET"><request>
      <param style="query" name="ws.op" required="true" fixed="getDefaultRepository"/>
      <param style="query" name="target" required="true"/>
    </request></method>"""

_REVISION = f"""
    <resource_type id="message_revision">{_operation("deleteContent", of="message_revision")}</resource_type>
    <representation id="message_revision-full">
      {_field("content")}{_field("date_created")}{_field("date_deleted")}
    </representation>"""

_ADDITIONS = {
    ".": _REVISION,
    "*[@id='message']": _operation("editContent", "new_content") + _operation("deleteContent"),
    "*[@id='message-full']": _field("visible"),
    "*[@id='bug-full']": _field("lock_status"),
    "*[@id='git_repositories']": _DEFAULT_REPOSITORY,
    "*[@id='bug_task-full']/{*}param[@name='status']": '<option value="Does Not Exist"/>',
    "*/*[@id='bug-newMessage']//{*}representation": '<param style="query" name="send_notifications"/>',
}


@cache
def _tree():
    root = etree.fromstring((files("launchpadlib") / "testing" / "launchpad-wadl.xml").read_bytes())
    for path, addition in _ADDITIONS.items():
        root.find(path).extend(etree.fromstring(f'<added xmlns="{_WADL}">{addition}</added>'))
    return root


@cache
def text():
    """Less the prose, and the types that the server never sends: a client parses all of it at each sign-in."""
    root = deepcopy(_tree())
    etree.strip_elements(root, "{*}doc")
    for element in list(root):
        if element.get("id") and not _SERVED.match(element.get("id")):
            root.remove(element)
    return etree.tostring(root)


@cache
def names(element):
    """The parameters that a representation or an operation declares."""
    return {param.get("name") for param in _tree().iterfind(f".//*[@id='{element}']//{{*}}param")}


@cache
def statuses():
    return {option.get("value") for option in _tree().iterfind("*[@id='bug_task-full']/*[@name='status']/{*}option")}

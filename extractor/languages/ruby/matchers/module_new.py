"""`Name = Module.new`"""

from extractor.languages.ruby.matchers.base import Matcher

MATCHER = Matcher("module-new", "module", callee="Module", method="new")

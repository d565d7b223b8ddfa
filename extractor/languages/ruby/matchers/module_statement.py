"""`module Name`"""

from extractor.languages.ruby.matchers.base import Matcher

MATCHER = Matcher("module-statement", "module", keyword="module")

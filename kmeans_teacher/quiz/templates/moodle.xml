{% from "online.html" import question %}
<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for problems in banks.values() %}
<question type="category"><category><text>k-means exam {{ code }}/{{ loop.index }}. {{ problems[0].title }}</text></category></question>
{% for problem in problems %}
<question type="cloze">
<name><text>{{ problem.title }}, paper {{ loop.index }}</text></name>
<questiontext format="html"><text>{% filter forceescape %}{% call(_, answer) question(problem) %}{1:NUMERICAL:={{ answer | written }}:0.001}{% endcall %}{% endfilter %}</text></questiontext>
</question>
{% endfor %}
{% endfor %}
</quiz>

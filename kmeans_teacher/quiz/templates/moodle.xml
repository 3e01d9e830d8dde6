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
{# Moodle shuffles the choices for each student, so one paper's concepts serve for all. #}
{% for concept in papers[0][1] %}
{% if loop.first %}
<question type="category"><category><text>k-means exam {{ code }}/{{ banks | length + 1 }}. Concepts</text></category></question>
{% endif %}
<question type="multichoice">
<name><text>{{ concept.title }}</text></name>
<questiontext format="html"><text>{{ concept.question | e | forceescape }}</text></questiontext>
<defaultgrade>1</defaultgrade><single>true</single><shuffleanswers>true</shuffleanswers><answernumbering>ABCD</answernumbering>
{% for letter, (choice, why) in concept.choices.items() %}
<answer fraction="{{ 100 if letter == concept.answer else 0 }}" format="html"><text>{{ choice | e | forceescape }}</text><feedback format="html"><text>{{ why | e | forceescape }}</text></feedback></answer>
{% endfor %}
</question>
{% endfor %}
</quiz>

{% from "online.html" import question %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="k-means by hand, exam {{ code }}">
<section ident="root_section">
{% for kind, problems in banks.items() %}
{% set points = problems[0].answers | length %}
<section ident="{{ quiz }}_{{ kind }}" title="{{ problems[0].title }}">
<selection_ordering><selection><selection_number>1</selection_number>
<selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for problem in problems %}
<item ident="{{ quiz }}_{{ kind }}_{{ loop.index }}" title="{{ problem.title }}, paper {{ loop.index }}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>fill_in_multiple_blanks_question</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ points }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>
<material><mattext texttype="text/html">{% filter forceescape %}{% call(box, _) question(problem) %}[box{{ box }}]{% endcall %}{% endfilter %}</mattext></material>
{# Canvas takes every choice that is listed for a blank as a right answer. #}
{% for answer in problem.answers.values() %}
{% set box = loop.index %}
<response_lid ident="response_box{{ box }}"><material><mattext>box{{ box }}</mattext></material><render_choice>
{% for text in answer | spellings %}
<response_label ident="{{ 100 * box + loop.index }}"><material><mattext texttype="text/plain">{{ text }}</mattext></material></response_label>
{% endfor %}
</render_choice></response_lid>
{% endfor %}
</presentation>
<resprocessing>
<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
{% for _ in problem.answers %}
<respcondition><conditionvar><varequal respident="response_box{{ loop.index }}">{{ 100 * loop.index + 1 }}</varequal></conditionvar><setvar varname="SCORE" action="Add">{{ "%.2f" % (100 / points) }}</setvar></respcondition>
{% endfor %}
</resprocessing>
</item>
{% endfor %}
</section>
{% endfor %}
{# Canvas shuffles the choices for each student, so one paper's concepts serve for all. Their
   explanations are left out, because Canvas would show them as soon as a student hands in. #}
{% for concept in papers[0][1] %}
<item ident="{{ quiz }}_concept_{{ loop.index }}" title="{{ concept.title }}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>multiple_choice_question</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>
<material><mattext texttype="text/plain">{{ concept.question }}</mattext></material>
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for letter, (choice, _) in concept.choices.items() %}
<response_label ident="{{ letter }}"><material><mattext texttype="text/plain">{{ choice }}</mattext></material></response_label>
{% endfor %}
</render_choice></response_lid>
</presentation>
<resprocessing>
<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
<respcondition continue="No"><conditionvar><varequal respident="response1">{{ concept.answer }}</varequal></conditionvar><setvar varname="SCORE" action="Set">100</setvar></respcondition>
</resprocessing>
</item>
{% endfor %}
</section>
</assessment>
</questestinterop>

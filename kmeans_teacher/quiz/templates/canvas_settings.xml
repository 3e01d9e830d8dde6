<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>k-means by hand, exam {{ code }}</title>
<quiz_type>assignment</quiz_type>
<points_possible>{{ marks }}</points_possible>
<allowed_attempts>1</allowed_attempts>
<shuffle_answers>true</shuffle_answers>
<show_correct_answers>false</show_correct_answers>
<available>false</available>
</quiz>

<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:nichewire:{{ niche.name }}</id>
<title>{{ niche.title }}</title>
<author><name>{{ niche.title }}</name></author>
<updated>{{ editions[0].published|stamp if editions else "1970-01-01T00:00:00Z" }}</updated>
{% for edition in editions if not edition.quiet %}<entry>
<id>urn:nichewire:{{ niche.name }}:{{ edition.id }}</id>
<title>{{ edition.title }}, {{ edition.key }}</title>
<link href="{{ base }}{{ edition.id }}/index.html"/>
<updated>{{ edition.published|stamp }}</updated>
<summary>{{ edition.entries|map(attribute="title")|join("\n") }}</summary>
</entry>{% endfor %}
</feed>

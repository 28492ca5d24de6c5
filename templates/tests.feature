Feature: {{ title }}
{% for scenario in scenarios %}
{% for objective in scenario.also %}  # Also {{ objective }}
{% endfor %}{{ scenario.text }}
{%- endfor %}
{%- if !left_out.is_empty() %}
  # These objectives have no scenario.
{% for objective in left_out %}  # {{ objective }}
{% endfor %}
{%- endif %}

Feature: Staff
@types
Scenario: Types
  * the staff are a set of people
Scenario: Hiring
  When the manager hires a person
  Then add the person to the staff
  When the day ends

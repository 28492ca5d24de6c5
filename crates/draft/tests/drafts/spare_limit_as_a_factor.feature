Feature: Paediatric dose
  Background:
    Given the limit per kilogram is 15
  Scenario: Within the limit
    Given the patient weight is 20
    And the prescribed dose is 0
    When the doctor prescribes 250
    Then the prescribed dose should be 250
  Scenario: Overdose
    Given the patient weight is 20
    And the prescribed dose is 0
    When the doctor prescribes 400
    Then the request should be refused
  Scenario: Heavier child
    Given the patient weight is 40
    And the prescribed dose is 0
    When the doctor prescribes 500
    Then the prescribed dose should be 500

Feature: Bolus lockout
  Background:
    Given the lockout interval is 10 minutes
    And the bolus size is 2 ml
    And the hourly limit is 10 ml
  Scenario: Given
    Given the time is 30 minutes
    And the last bolus time is 15 minutes
    And the delivered volume is 4 ml
    When the patient presses the button
    Then the delivered volume should be 6 ml
    And the last bolus time should be 30 minutes
  Scenario: Too soon
    Given the time is 20 minutes
    And the last bolus time is 15 minutes
    And the delivered volume is 4 ml
    When the patient presses the button
    Then the request should be refused with "locked out"
  Scenario: Limit reached
    Given the time is 30 minutes
    And the last bolus time is 15 minutes
    And the delivered volume is 9 ml
    When the patient presses the button
    Then the request should be refused with "limit reached"

Feature: Alarm limits
  Scenario: Valid
    Given the low limit is 40
    And the high limit is 100
    When the nurse sets the low limit to 50 and the high limit to 120
    Then the low limit should be 50
    And the high limit should be 120

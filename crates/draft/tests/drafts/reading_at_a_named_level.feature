Feature: Battery
  Background:
    Given the low battery level is 15
  Scenario: Battery drains
    Given the battery is 50
    And the battery alarm is off
    When a minute passes
    Then the battery should be 49
    And the battery alarm should be off
  Scenario: Battery low
    Given the battery is 15
    And the battery alarm is off
    When a minute passes
    Then the battery should be 14
    And the battery alarm should be on

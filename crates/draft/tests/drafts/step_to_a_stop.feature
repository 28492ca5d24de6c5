Feature: Volume
  Scenario: Up
    Given the volume is 5
    When I press up
    Then the volume should be 6
  Scenario: Up at the top
    Given the volume is 10
    When I press up
    Then the volume should be 10
  Scenario: Down
    Given the volume is 5
    When I press down
    Then the volume should be 4
  Scenario: Down at the bottom
    Given the volume is 0
    When I press down
    Then the volume should be 0
